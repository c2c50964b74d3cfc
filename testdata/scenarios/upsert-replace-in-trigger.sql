-- pattern: upsert
-- story: A trigger mirrors each change with REPLACE, while another connection holds the mirror's row and wants the original.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE item (id INT PRIMARY KEY, v INT);
CREATE TABLE mirror (id INT PRIMARY KEY, v INT);
CREATE TRIGGER item_au AFTER UPDATE ON item FOR EACH ROW REPLACE INTO mirror VALUES (NEW.id, NEW.v);
INSERT INTO item VALUES (1, 0);
INSERT INTO mirror VALUES (1, 0);

A: UPDATE mirror SET v = 7 WHERE id = 1;
B: UPDATE item SET v = 1 WHERE id = 1;
A: SELECT * FROM item WHERE id = 1 FOR UPDATE;
