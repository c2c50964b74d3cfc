-- pattern: table-order
-- story: One of the two tables is updated through a view.
-- schema: scenario
-- also-fits: fk-check-order

CREATE TABLE base (id INT PRIMARY KEY, n INT);
CREATE TABLE other (id INT PRIMARY KEY, n INT);
CREATE VIEW shown AS SELECT * FROM base;
INSERT INTO base VALUES (1, 0);
INSERT INTO other VALUES (1, 0);

A: UPDATE shown SET n = 1 WHERE id = 1;
B: UPDATE other SET n = 1 WHERE id = 1;
A: UPDATE other SET n = 2 WHERE id = 1;
B: UPDATE shown SET n = 2 WHERE id = 1;
