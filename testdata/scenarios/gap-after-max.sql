-- pattern: gap-insert
-- story: Both connections lock the open end of a range, and append to it.
-- schema: scenario

CREATE TABLE versions (doc INT, v INT, PRIMARY KEY (doc, v));
INSERT INTO versions VALUES (1, 1), (2, 1), (2, 2);

A: SELECT * FROM versions WHERE doc = 2 AND v > 2 FOR UPDATE;
B: SELECT * FROM versions WHERE doc = 2 AND v > 2 FOR UPDATE;
A: INSERT INTO versions VALUES (2, 3), (2, 4);
B: INSERT INTO versions VALUES (2, 3);
