-- pattern: duplicate-key
-- story: Each connection's second insert collides with the other's first, on a different unique key.
-- schema: scenario

CREATE TABLE logins (id INT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(20) UNIQUE, phone VARCHAR(20) UNIQUE);

A: INSERT INTO logins (email, phone) VALUES ('a@x', '1');
B: INSERT INTO logins (email, phone) VALUES ('b@x', '2');
A: INSERT IGNORE INTO logins (email, phone) VALUES ('b@x', '3');
B: INSERT IGNORE INTO logins (email, phone) VALUES ('zz@x', '1');
