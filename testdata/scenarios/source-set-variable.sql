-- pattern: source-read
-- story: Each adds a payment and then reads the total into a variable with SET.
-- schema: scenario

CREATE TABLE pay (id INT PRIMARY KEY, v INT);
INSERT INTO pay VALUES (1, 1);

A: INSERT INTO pay VALUES (2, 1);
B: INSERT INTO pay VALUES (3, 1);
A: SET @total = (SELECT SUM(v) FROM pay);
B: SET @total = (SELECT SUM(v) FROM pay);
