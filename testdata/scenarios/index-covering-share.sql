-- pattern: index-order
-- story: A shared read of a covering index holds only the entry, and then wants the row, whose holder changes that entry.
-- schema: scenario

CREATE TABLE seats (id INT PRIMARY KEY, zone INT, price INT, KEY (zone));
INSERT INTO seats VALUES (1, 1, 5), (2, 2, 5), (3, 3, 5), (4, 4, 5), (5, 5, 5);

A: SELECT * FROM seats WHERE id = 2 FOR UPDATE;
B: SELECT price FROM seats WHERE zone = 2 LOCK IN SHARE MODE;
A: UPDATE seats SET zone = 9 WHERE id = 2;
