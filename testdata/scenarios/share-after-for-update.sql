-- pattern: shared-upgrade
-- story: Each connection locks its own row, reads a common one in share mode and then updates that.
-- schema: scenario
-- also-fits: duplicate-key

CREATE TABLE pools (id INT PRIMARY KEY, n INT);
INSERT INTO pools VALUES (1, 0), (2, 0), (3, 0);

A: SELECT * FROM pools WHERE id = 2 FOR UPDATE;
B: SELECT * FROM pools WHERE id = 3 FOR UPDATE;
A: SELECT * FROM pools WHERE id = 1 LOCK IN SHARE MODE;
B: SELECT * FROM pools WHERE id = 1 LOCK IN SHARE MODE;
A: UPDATE pools SET n = 1 WHERE id = 1;
B: UPDATE pools SET n = 1 WHERE id = 1;
