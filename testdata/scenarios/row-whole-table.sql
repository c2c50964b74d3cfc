-- pattern: row-order
-- story: An update of every row needs every row, so no index would help.
-- schema: scenario

CREATE TABLE flags (name VARCHAR(10) PRIMARY KEY, n INT);
INSERT INTO flags VALUES ('a', 0), ('b', 0), ('c', 0), ('d', 0);

A: UPDATE flags SET n = 1 WHERE name = 'd';
B: UPDATE flags SET n = 0;
A: UPDATE flags SET n = 1 WHERE name = 'b';
