-- pattern: unindexed-scan
-- story: A function around an indexed column makes a locking read pass a row whose holder wants an earlier one.
-- schema: scenario

CREATE TABLE logins (id INT PRIMARY KEY, email VARCHAR(30), n INT, KEY (email));
INSERT INTO logins VALUES (1, 'a@x', 0), (2, 'b@x', 0), (3, 'c@x', 0), (4, 'd@x', 0);

A: UPDATE logins SET n = 1 WHERE id = 3;
B: SELECT * FROM logins WHERE LOWER(email) = 'd@x' FOR UPDATE;
A: UPDATE logins SET n = 1 WHERE id = 1;
