-- pattern: gap-insert
-- story: Each updates its order, deletes its missing lines and inserts some.
-- schema: scenario

CREATE TABLE orders (id INT PRIMARY KEY, n INT);
CREATE TABLE line (order_id INT, pos INT, PRIMARY KEY (order_id, pos), FOREIGN KEY (order_id) REFERENCES orders (id) ON DELETE CASCADE);
INSERT INTO orders VALUES (1, 0), (2, 0), (3, 0);
INSERT INTO line VALUES (1, 1);

A: UPDATE orders SET n = 1 WHERE id = 2;
B: UPDATE orders SET n = 1 WHERE id = 3;
A: DELETE FROM line WHERE order_id = 2;
B: DELETE FROM line WHERE order_id = 3;
A: INSERT IGNORE INTO line VALUES (2, 1), (2, 2);
B: INSERT IGNORE INTO line VALUES (3, 1), (3, 2);
