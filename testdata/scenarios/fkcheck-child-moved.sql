-- pattern: fk-check-order
-- story: Moving a child checks a parent whose holder then wants that child.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE racks (id INT PRIMARY KEY, n INT);
CREATE TABLE boxes (id INT PRIMARY KEY, rack_id INT, FOREIGN KEY (rack_id) REFERENCES racks (id));
INSERT INTO racks VALUES (1, 0), (2, 0);
INSERT INTO boxes VALUES (7, 1);

A: UPDATE racks SET n = 1 WHERE id = 2;
B: UPDATE `boxes` SET `rack_id` = 2 WHERE `boxes`.`id` = 7;
A: SELECT * FROM boxes WHERE id = 7 FOR UPDATE;
