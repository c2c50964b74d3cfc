-- pattern: shared-upgrade
-- story: Both connections read a join, and each then updates another of its tables.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE flights (id INT PRIMARY KEY, plane INT, n INT);
CREATE TABLE planes (id INT PRIMARY KEY, n INT);
INSERT INTO flights VALUES (1, 5, 0);
INSERT INTO planes VALUES (5, 0);

A: SELECT * FROM flights f JOIN planes p ON p.id = f.plane WHERE f.id = 1;
B: SELECT * FROM flights f JOIN planes p ON p.id = f.plane WHERE f.id = 1;
A: UPDATE flights SET n = 1 WHERE id = 1;
B: UPDATE planes SET n = 1 WHERE id = 5;
