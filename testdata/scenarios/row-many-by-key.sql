-- pattern: row-order
-- story: A batch locks many rows by key, without changing them, before it meets the other connection.
-- schema: scenario
-- skip: mysql-5.7.20, mariadb

CREATE TABLE cells (id INT PRIMARY KEY, n INT);
INSERT INTO cells SELECT a.n * 10 + b.n, 0 FROM (SELECT 1 n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6) a, (SELECT 1 n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6) b;

A: SELECT * FROM cells WHERE id IN (11, 12, 13, 14, 15, 16, 21, 22, 23, 24) FOR UPDATE;
B: SELECT * FROM cells WHERE id = 66 FOR UPDATE;
A: SELECT * FROM cells WHERE id = 66 FOR UPDATE;
B: SELECT * FROM cells WHERE id = 12 FOR UPDATE;
