-- pattern: source-read
-- story: CREATE TABLE ... SELECT reads a table in key order while another connection updates it from the far end.
-- schema: scenario

CREATE TABLE sales (id INT PRIMARY KEY, n INT);
INSERT INTO sales VALUES (1, 0), (2, 0), (3, 0);

A: UPDATE sales SET n = 1 WHERE id = 3;
B: CREATE TEMPORARY TABLE snapshot (PRIMARY KEY (id)) AS SELECT * FROM sales;
A: UPDATE sales SET n = 1 WHERE id = 1;
