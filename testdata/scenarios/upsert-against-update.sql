-- pattern: upsert
-- story: A batch upsert through a unique key meets rows that another connection updates in the other order.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: row-order

CREATE TABLE stock (id INT AUTO_INCREMENT PRIMARY KEY, sku VARCHAR(10) NOT NULL, n INT, UNIQUE KEY (sku));
INSERT INTO stock (sku, n) VALUES ('a1', 1), ('b2', 1);

A: UPDATE stock SET n = 2 WHERE id = 2;
B: INSERT INTO `stock` (`sku`, `n`) VALUES ('a1', 5), ('b2', 5) ON DUPLICATE KEY UPDATE `n` = VALUES(`n`);
A: UPDATE stock SET n = 2 WHERE id = 1;
