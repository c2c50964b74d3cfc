-- pattern: fk-check-order
-- story: The rows of an INSERT ... SELECT check parents that the other connection holds.
-- schema: scenario
-- also-fits: source-read

CREATE TABLE users (id INT PRIMARY KEY, n INT);
CREATE TABLE pending (id INT PRIMARY KEY, user_id INT);
CREATE TABLE inbox (id INT PRIMARY KEY, user_id INT, FOREIGN KEY (user_id) REFERENCES users (id));
INSERT INTO users VALUES (1, 0), (2, 0);
INSERT INTO pending VALUES (1, 1), (2, 2);

A: UPDATE users SET n = 1 WHERE id = 2;
B: INSERT INTO inbox SELECT * FROM pending;
A: UPDATE users SET n = 1 WHERE id = 1;
