-- pattern: shared-upgrade
-- story: Under SERIALIZABLE both write a log, read a shop's stock and update one row of it.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TABLE stock (shop INT, item INT, n INT, PRIMARY KEY (shop, item));
INSERT INTO stock VALUES (1, 1, 0), (1, 2, 0), (2, 1, 0);

A: INSERT INTO log VALUES ();
B: INSERT INTO log VALUES ();
A: SELECT * FROM stock WHERE shop = 1;
B: SELECT * FROM stock WHERE shop = 1;
A: UPDATE stock SET n = 1 WHERE shop = 1 AND item = 1;
B: UPDATE stock SET n = 1 WHERE shop = 1 AND item = 1;
