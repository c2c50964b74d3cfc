-- pattern: unindexed-scan
-- story: An update by a column with no index walks every partition.
-- schema: scenario

CREATE TABLE ev (id INT, y INT, ref INT, n INT, PRIMARY KEY (id, y)) PARTITION BY LIST (y) (PARTITION a VALUES IN (1), PARTITION b VALUES IN (2));
INSERT INTO ev VALUES (1, 1, 11, 0), (2, 1, 12, 0), (3, 2, 13, 0), (4, 2, 14, 0);

A: UPDATE ev SET n = 1 WHERE id = 4 AND y = 2;
B: UPDATE ev SET n = 1 WHERE ref = 12;
A: UPDATE ev SET n = 1 WHERE id = 1 AND y = 1;
