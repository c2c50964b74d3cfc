-- pattern: upsert
-- story: Each upsert meets a unique key and locks the gap before it; each then upserts into the other's gap.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE views (id INT PRIMARY KEY, url VARCHAR(20) NOT NULL UNIQUE, n INT);
INSERT INTO views VALUES (10, '/c', 0), (20, '/m', 0), (30, '/x', 0), (40, '/z', 0);

A: INSERT INTO views VALUES (1, '/m', 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: INSERT INTO views VALUES (35, '/x', 1) ON DUPLICATE KEY UPDATE n = n + 1;
A: INSERT INTO views VALUES (11, '/p', 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: INSERT INTO views VALUES (21, '/f', 1) ON DUPLICATE KEY UPDATE n = n + 1;
