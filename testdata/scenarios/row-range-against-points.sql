-- pattern: row-order
-- story: A range update goes up a key that is not called id while another connection updates single rows downwards.
-- schema: scenario

CREATE TABLE lockers (number INT PRIMARY KEY, n INT);
INSERT INTO lockers VALUES (101, 0), (102, 0), (103, 0), (104, 0), (105, 0), (200, 0);

A: UPDATE lockers SET n = 1 WHERE number = 104;
B: UPDATE lockers SET n = 2 WHERE number BETWEEN 101 AND 105;
A: UPDATE lockers SET n = 1 WHERE number = 102;
