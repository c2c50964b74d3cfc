-- pattern: upsert
-- story: Three connections upsert one new key; the first rolls back, and the two that waited block each other's insert.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE meters (id INT PRIMARY KEY, n INT);
INSERT INTO meters VALUES (1, 0), (9, 0);

A: INSERT INTO meters VALUES (5, 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: INSERT INTO meters VALUES (5, 1) ON DUPLICATE KEY UPDATE n = n + 1;
C: INSERT INTO meters VALUES (5, 1) ON DUPLICATE KEY UPDATE n = n + 1;
A: ROLLBACK;
