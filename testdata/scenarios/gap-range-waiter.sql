-- pattern: gap-insert
-- story: A range update queues for a row, and that row's holder inserts just before it.
-- schema: scenario
-- also-fits: queued-waiter

CREATE TABLE slots (n INT PRIMARY KEY, v INT);
INSERT INTO slots VALUES (10, 0), (20, 0), (30, 0), (40, 0);

A: UPDATE slots SET v = 1 WHERE n = 30;
B: UPDATE slots SET v = 2 WHERE n > 15 AND n < 35;
A: INSERT INTO slots VALUES (25, 0);
