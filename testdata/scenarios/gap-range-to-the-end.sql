-- pattern: gap-insert
-- story: A finished range update that covers the whole small table blocks an insert by the holder of another table's row.
-- schema: scenario

CREATE TABLE epochs (id INT PRIMARY KEY, v INT);
CREATE TABLE clock (id INT PRIMARY KEY, v INT);
INSERT INTO epochs VALUES (1, 0), (2, 0), (3, 0), (4, 0), (5, 0);
INSERT INTO clock VALUES (1, 0);

A: SELECT * FROM epochs WHERE id > 2 FOR UPDATE;
B: UPDATE clock SET v = 1 WHERE id = 1;
B: INSERT INTO epochs VALUES (6, 0);
A: UPDATE clock SET v = 2 WHERE id = 1;
