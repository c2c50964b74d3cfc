-- pattern: row-order
-- story: Batches of IN lists on a unique text key overlap in opposite orders.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE skus (id INT PRIMARY KEY, code VARCHAR(10) NOT NULL UNIQUE, n INT);
INSERT INTO skus VALUES (1, 'aa', 0), (2, 'bb', 0), (3, 'cc', 0), (4, 'dd', 0), (5, 'ee', 0), (6, 'ff', 0), (7, 'gg', 0), (8, 'hh', 0), (9, 'ii', 0), (10, 'jj', 0), (11, 'kk', 0), (12, 'll', 0);

A: UPDATE skus SET n = 1 WHERE code IN ('aa', 'bb');
B: UPDATE skus SET n = 1 WHERE code IN ('dd', 'ee');
A: UPDATE skus SET n = 1 WHERE code IN ('cc', 'dd');
B: UPDATE skus SET n = 1 WHERE code IN ('bb', 'ff');
