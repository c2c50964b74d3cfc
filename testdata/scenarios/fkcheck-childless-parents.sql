-- pattern: fk-check-order
-- story: Each connection deletes a parent with no children, which locks a gap in the child's index, and then adds a child there.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE carts (id INT PRIMARY KEY);
CREATE TABLE cart_items (id INT AUTO_INCREMENT PRIMARY KEY, cart_id INT, FOREIGN KEY (cart_id) REFERENCES carts (id));
INSERT INTO carts VALUES (1), (5), (6), (7), (8);
INSERT INTO cart_items (cart_id) VALUES (1);

A: DELETE FROM carts WHERE id = 5;
B: DELETE FROM carts WHERE id = 6;
A: INSERT INTO cart_items (cart_id) VALUES (7);
B: INSERT INTO cart_items (cart_id) VALUES (8);
