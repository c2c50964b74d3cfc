-- pattern: row-order
-- story: A prefix search on a text key meets single updates that go the other way.
-- schema: scenario

CREATE TABLE cache (name VARCHAR(20) PRIMARY KEY, n INT);
INSERT INTO cache VALUES ('menu:a', 0), ('menu:b', 0), ('menu:c', 0), ('page:a', 0), ('page:b', 0);

A: UPDATE cache SET n = 1 WHERE name = 'menu:c';
B: DELETE FROM cache WHERE name LIKE 'menu:%';
A: UPDATE cache SET n = 1 WHERE name = 'menu:a';
