-- pattern: table-order
-- story: A parent is locked FOR UPDATE and its child is deleted, in opposite orders, after an unrelated insert.
-- schema: scenario
-- also-fits: fk-check-order

CREATE TABLE orders (id INT PRIMARY KEY, n INT);
CREATE TABLE items (id INT PRIMARY KEY, order_id INT, n INT, FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
INSERT INTO orders VALUES (1, 0);
INSERT INTO items VALUES (5, 1, 0);

A: SELECT * FROM orders WHERE id = 1 FOR UPDATE;
B: UPDATE items SET n = 1 WHERE id = 5;
A: DELETE FROM items WHERE id = 5;
B: UPDATE orders SET n = 1 WHERE id = 1;
