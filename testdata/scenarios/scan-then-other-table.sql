-- pattern: unindexed-scan
-- story: A finished scan has locked a whole table, where another connection, which holds the next table, wants an unrelated row.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE devices (id INT PRIMARY KEY, serial VARCHAR(10), n INT);
CREATE TABLE quota (id INT PRIMARY KEY, n INT);
INSERT INTO devices VALUES (1, 'a', 0), (2, 'b', 0), (3, 'c', 0), (4, 'd', 0), (5, 'e', 0), (6, 'f', 0), (7, 'g', 0), (8, 'h', 0);
INSERT INTO quota VALUES (1, 0);

A: UPDATE devices SET n = 1 WHERE serial = 'b';
B: UPDATE quota SET n = 1 WHERE id = 1;
A: UPDATE quota SET n = 2 WHERE id = 1;
B: UPDATE devices SET n = 1 WHERE id = 7;
