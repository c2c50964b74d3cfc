-- pattern: index-order
-- story: Two statements reach the same rows through two indexes that sort them in opposite orders.
-- schema: scenario
-- also-fits: row-order

CREATE TABLE tickets (id INT PRIMARY KEY, queue INT, priority INT, owner INT, due INT, n INT, KEY by_queue (queue, priority), KEY by_owner (owner, due));
INSERT INTO tickets VALUES (1, 1, 1, 5, 3, 0), (2, 1, 2, 5, 2, 0), (3, 1, 3, 5, 1, 0);

C: SELECT * FROM tickets WHERE id = 2 FOR UPDATE;
A: UPDATE tickets FORCE INDEX (by_queue) SET n = 1 WHERE queue = 1;
B: UPDATE tickets FORCE INDEX (by_owner) SET n = 2 WHERE owner = 5;
C: COMMIT;
