-- pattern: shared-upgrade
-- story: Each connection updates its own row, reads a common row of that table in share mode, and then updates it.
-- schema: scenario
-- also-fits: fk-parent-upgrade

CREATE TABLE pots (id INT PRIMARY KEY, cents INT);
INSERT INTO pots VALUES (1, 0), (2, 0), (3, 0);

A: UPDATE pots SET cents = 1 WHERE id = 2;
B: UPDATE pots SET cents = 1 WHERE id = 3;
A: SELECT cents FROM pots WHERE id = 1 LOCK IN SHARE MODE;
B: SELECT cents FROM pots WHERE id = 1 LOCK IN SHARE MODE;
A: UPDATE pots SET cents = 2 WHERE id = 1;
B: UPDATE pots SET cents = 2 WHERE id = 1;
