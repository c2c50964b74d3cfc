-- pattern: source-read
-- story: A subquery among the VALUES reads a row that the other connection has changed.
-- schema: scenario
-- also-fits: fk-check-order

CREATE TABLE rates (id INT PRIMARY KEY, r INT);
CREATE TABLE quotes (id INT PRIMARY KEY, r INT);
INSERT INTO rates VALUES (1, 0), (2, 0);

A: UPDATE rates SET r = 1 WHERE id = 1;
B: UPDATE rates SET r = 1 WHERE id = 2;
A: INSERT INTO quotes VALUES (1, 5), (2, (SELECT r FROM rates WHERE id = 2));
B: INSERT INTO quotes VALUES (3, 5), (4, (SELECT r FROM rates WHERE id = 1));
