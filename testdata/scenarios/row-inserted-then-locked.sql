-- pattern: row-order
-- story: Each connection inserts a row and then updates the other's.
-- schema: scenario

CREATE TABLE peers (id INT PRIMARY KEY, n INT);

A: INSERT INTO peers VALUES (1, 0);
B: INSERT INTO peers VALUES (2, 0);
A: UPDATE peers SET n = 1 WHERE id = 2;
B: UPDATE peers SET n = 1 WHERE id = 1;
