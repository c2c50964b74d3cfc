-- pattern: row-order
-- story: A updates one row and shares a second, which B wants while it holds a third that A wants.
-- schema: scenario
-- also-fits: fk-check-order

CREATE TABLE bins (id INT PRIMARY KEY, n INT);
INSERT INTO bins VALUES (1, 0), (2, 0), (3, 0);

A: UPDATE bins SET n = 1 WHERE id = 1;
A: SELECT n FROM bins WHERE id = 2 LOCK IN SHARE MODE;
B: UPDATE bins SET n = 1 WHERE id = 3;
B: UPDATE bins SET n = 1 WHERE id = 2;
A: UPDATE bins SET n = 2 WHERE id = 3;
