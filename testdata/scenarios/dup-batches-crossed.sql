-- pattern: duplicate-key
-- story: Two plain batch inserts hold the same primary keys in opposite orders.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE pairs (a INT, b INT, PRIMARY KEY (a, b));

A: INSERT INTO pairs VALUES (1, 1);
B: INSERT INTO pairs VALUES (2, 2);
A: INSERT IGNORE INTO pairs VALUES (1, 5), (2, 2);
B: INSERT IGNORE INTO pairs (b, a) SELECT 1, 1;
