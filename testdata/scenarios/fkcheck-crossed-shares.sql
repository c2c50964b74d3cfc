-- pattern: fk-check-order
-- story: Each connection adds a child under one parent and then updates the other's parent.
-- schema: scenario
-- also-fits: row-order

CREATE TABLE accounts (id INT PRIMARY KEY, cents INT);
CREATE TABLE entries (id INT AUTO_INCREMENT PRIMARY KEY, account INT, FOREIGN KEY (account) REFERENCES accounts (id));
INSERT INTO accounts VALUES (71, 0), (72, 0);

A: INSERT INTO entries (account) VALUES (71);
B: INSERT INTO entries (account) VALUES (72);
A: UPDATE accounts SET cents = 1 WHERE id = 72;
B: UPDATE accounts SET cents = 1 WHERE id = 71;
