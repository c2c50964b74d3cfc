-- pattern: gap-insert
-- story: Under SERIALIZABLE each inserts an order, reads its missing lines and inserts one.
-- schema: scenario
-- isolation: SERIALIZABLE
-- also-fits: duplicate-key

CREATE TABLE orders (id INT PRIMARY KEY);
CREATE TABLE line (id INT AUTO_INCREMENT PRIMARY KEY, order_id INT, FOREIGN KEY (order_id) REFERENCES orders (id));
INSERT INTO orders VALUES (1);
INSERT INTO line (order_id) VALUES (1);

A: INSERT INTO orders VALUES (2);
B: INSERT INTO orders VALUES (3);
A: SELECT * FROM line WHERE order_id = 2;
B: SELECT * FROM line WHERE order_id = 3;
A: INSERT INTO line (order_id) VALUES (2);
B: INSERT INTO line (order_id) VALUES (3);
