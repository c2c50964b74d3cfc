-- pattern: fk-check-order
-- story: An upsert's new row checks a parent that the other connection holds.
-- schema: scenario
-- also-fits: upsert

CREATE TABLE sites (id INT PRIMARY KEY, n INT);
CREATE TABLE stats (site INT, day INT, n INT, PRIMARY KEY (site, day), FOREIGN KEY (site) REFERENCES sites (id));
INSERT INTO sites VALUES (1, 0), (2, 0);

A: UPDATE sites SET n = 1 WHERE id = 1;
B: UPDATE sites SET n = 1 WHERE id = 2;
A: INSERT INTO stats VALUES (2, 7, 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: INSERT INTO stats VALUES (1, 7, 1) ON DUPLICATE KEY UPDATE n = n + 1;
