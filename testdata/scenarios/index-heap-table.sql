-- pattern: index-order
-- story: On a table with no primary key, one row is reached through two plain indexes.
-- schema: scenario

CREATE TABLE seat (a INT, b INT, v INT, KEY (a), KEY (b));
INSERT INTO seat VALUES (1, 1, 0), (2, 2, 0), (3, 3, 0), (4, 4, 0), (5, 5, 0), (6, 6, 0);

A: UPDATE seat SET v = 1 WHERE a = 3;
B: UPDATE seat SET v = 2 WHERE b = 3;
A: DELETE FROM seat WHERE a = 3;
