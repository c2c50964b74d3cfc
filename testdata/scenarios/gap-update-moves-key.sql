-- pattern: gap-insert
-- story: Each connection locks a range of an index and then moves a row into the other's range.
-- schema: scenario

CREATE TABLE cards (id INT PRIMARY KEY, lane INT, KEY (lane));
INSERT INTO cards VALUES (1, 10), (2, 20), (3, 30), (4, 40), (5, 50), (6, 60), (7, 70), (8, 80);

A: SELECT * FROM cards WHERE lane = 20 FOR UPDATE;
B: SELECT * FROM cards WHERE lane = 60 FOR UPDATE;
A: UPDATE cards SET lane = 60 WHERE id = 2;
B: UPDATE cards SET lane = 20 WHERE id = 6;
