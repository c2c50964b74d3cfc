-- pattern: fk-check-order
-- story: A's child insert shares a parent that B then wants, while B holds a row of a third table that A wants.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE clients (id INT PRIMARY KEY, n INT);
CREATE TABLE calls (id INT AUTO_INCREMENT PRIMARY KEY, client INT, FOREIGN KEY (client) REFERENCES clients (id));
CREATE TABLE agents (id INT PRIMARY KEY, n INT);
INSERT INTO clients VALUES (61, 0);
INSERT INTO agents VALUES (9, 0);

A: INSERT INTO calls (client) VALUES (61);
B: UPDATE agents SET n = 1 WHERE id = 9;
B: UPDATE clients SET n = 1 WHERE id = 61;
A: UPDATE agents SET n = 2 WHERE id = 9;
