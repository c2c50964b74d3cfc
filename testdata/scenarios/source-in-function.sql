-- pattern: source-read
-- story: An update's stored function sums rows that another has changed.
-- schema: scenario

CREATE TABLE line (id INT PRIMARY KEY, o INT, v INT, KEY (o));
CREATE TABLE head (id INT PRIMARY KEY, v INT);
CREATE FUNCTION total(x INT) RETURNS INT READS SQL DATA RETURN (SELECT SUM(v) FROM line WHERE o = x);
INSERT INTO line VALUES (1, 1, 1), (2, 1, 1), (3, 2, 1);
INSERT INTO head VALUES (1, 0);

A: UPDATE line SET v = 2 WHERE id = 2;
B: UPDATE head SET v = total(1) WHERE id = 1;
A: UPDATE head SET v = 5 WHERE id = 1;
