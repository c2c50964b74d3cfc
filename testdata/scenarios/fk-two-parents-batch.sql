-- pattern: fk-parent-upgrade
-- story: Both orders have lines for the same two products, and each then updates a different one first.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: shared-upgrade

CREATE TABLE product (id INT PRIMARY KEY, stock INT NOT NULL);
CREATE TABLE line (id INT AUTO_INCREMENT PRIMARY KEY, product_id INT, FOREIGN KEY (product_id) REFERENCES product (id));
INSERT INTO product VALUES (21, 9), (22, 9), (23, 9);

A: insert into line (product_id) values (21), (22);
B: insert into line (product_id) values (22), (21);
A: update product set stock=8 where id=21;
B: update product set stock=8 where id=22;
