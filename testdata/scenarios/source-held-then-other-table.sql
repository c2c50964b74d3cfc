-- pattern: source-read
-- story: A finished copy still shares the rows that it read, one of which the holder of its next row wants.
-- schema: scenario
-- also-fits: table-order, fk-check-order

CREATE TABLE prices (id INT PRIMARY KEY, n INT);
CREATE TABLE price_copy (id INT, n INT);
CREATE TABLE runs (id INT PRIMARY KEY, n INT);
INSERT INTO prices VALUES (1, 0), (2, 0), (3, 0);
INSERT INTO runs VALUES (1, 0);

A: INSERT INTO price_copy SELECT * FROM prices;
B: UPDATE runs SET n = 1 WHERE id = 1;
B: UPDATE prices SET n = 1 WHERE id = 2;
A: UPDATE runs SET n = 2 WHERE id = 1;
