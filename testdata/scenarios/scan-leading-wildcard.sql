-- pattern: unindexed-scan
-- story: A pattern that starts with a wildcard scans a table with a text key.
-- schema: scenario

CREATE TABLE paths (path VARCHAR(20) PRIMARY KEY, kind VARCHAR(20), n INT, KEY (kind));
INSERT INTO paths VALUES ('a', 'x.png', 0), ('b', 'x.txt', 0), ('c', 'y.txt', 0), ('d', 'y.gif', 0);

A: UPDATE paths SET n = 1 WHERE path = 'c';
B: UPDATE paths SET n = 2 WHERE kind LIKE '%.gif';
A: UPDATE paths SET n = 1 WHERE path = 'b';
