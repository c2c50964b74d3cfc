-- pattern: duplicate-key
-- story: Get-or-create: INSERT IGNORE meets an existing name, and both connections then lock that row.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE sequences (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL, next INT NOT NULL, UNIQUE KEY (name));
INSERT INTO sequences (name, next) VALUES ('invoice', 1), ('order', 1);

A: INSERT IGNORE INTO sequences (name, next) VALUES ('invoice', 1);
B: INSERT IGNORE INTO sequences (id, name, next) VALUES (-5, 'invoice', 1);
A: SELECT next FROM sequences WHERE name = 'invoice' FOR UPDATE;
B: SELECT next FROM sequences WHERE name = 'invoice' FOR UPDATE;
