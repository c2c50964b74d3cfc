-- pattern: upsert
-- story: A's upsert holds a row that B then wants, while A waits for B's row of another table.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE daily (day DATE PRIMARY KEY, n INT);
CREATE TABLE owners (id INT PRIMARY KEY, n INT);
INSERT INTO daily VALUES ('2025-03-04', 0);
INSERT INTO owners VALUES (1, 0);

A: INSERT INTO daily VALUES ('2025-03-04', 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: UPDATE owners SET n = 1 WHERE id = 1;
A: UPDATE owners SET n = 2 WHERE id = 1;
B: /* job:rollup */ INSERT daily SET day = '2025-03-04', n = 1 ON DUPLICATE KEY UPDATE n = n + 1;
