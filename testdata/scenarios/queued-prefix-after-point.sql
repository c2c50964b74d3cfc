-- pattern: queued-waiter
-- story: A holds one line of an order, B queues for it, and A then locks all lines of the order.
-- schema: scenario
-- skip: mysql-8.0.33, mysql-8.4.2, mysql-9.6.0, mariadb

CREATE TABLE order_lines (ord INT, pos INT, n INT, PRIMARY KEY (ord, pos));
INSERT INTO order_lines VALUES (7, 1, 0), (7, 2, 0), (8, 1, 0), (9, 1, 0), (10, 1, 0);

A: SELECT * FROM order_lines WHERE ord = 7 AND pos = 2 FOR UPDATE;
B: DELETE FROM order_lines WHERE ord = 7 AND pos = 2;
A: SELECT SUM(n) FROM order_lines WHERE ord = 7 FOR UPDATE;
