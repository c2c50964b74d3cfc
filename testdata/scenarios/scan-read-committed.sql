-- pattern: unindexed-scan
-- story: A DELETE with no index waits even for rows that it will not keep locked.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE uploads (id INT PRIMARY KEY, batch INT, done INT);
INSERT INTO uploads VALUES (1, 500, 0), (2, 600, 0), (3, 700, 0);

A: UPDATE uploads SET done = 1 WHERE id = 2;
B: UPDATE uploads SET done = 1 WHERE id = 3;
A: DELETE FROM uploads WHERE batch = 600;
B: DELETE FROM uploads WHERE batch = 700;
