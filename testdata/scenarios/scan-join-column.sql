-- pattern: unindexed-scan
-- story: A join finds its parent by key but scans the children, whose column has no index.
-- schema: scenario

CREATE TABLE batches (id INT PRIMARY KEY, n INT);
CREATE TABLE parts (id INT PRIMARY KEY, batch INT, n INT);
INSERT INTO batches VALUES (50, 0), (60, 0);
INSERT INTO parts VALUES (1, 60, 0), (2, 60, 0), (3, 60, 0), (4, 50, 0);

A: UPDATE parts SET n = 1 WHERE id = 3;
B: UPDATE batches b JOIN parts p ON p.batch = b.id SET p.n = 2 WHERE b.id = 50;
A: UPDATE parts SET n = 1 WHERE id = 1;
