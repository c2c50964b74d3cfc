-- pattern: table-order
-- story: A trigger updates a summary row that another connection took before the detail row.
-- schema: scenario

CREATE TABLE details (id INT PRIMARY KEY, n INT);
CREATE TABLE sums (id INT PRIMARY KEY, n INT);
CREATE TRIGGER details_au AFTER UPDATE ON details FOR EACH ROW UPDATE sums SET n = n + NEW.n WHERE id = 1;
INSERT INTO details VALUES (5, 0);
INSERT INTO sums VALUES (1, 0);

A: SELECT * FROM sums WHERE id = 1 FOR UPDATE;
B: UPDATE details SET n = 1 WHERE id = 5;
A: DELETE FROM details WHERE id = 5;
