-- pattern: unindexed-scan
-- story: The filter names only the second column of the primary key.
-- schema: scenario

CREATE TABLE grants (role INT, person INT, level INT, PRIMARY KEY (role, person));
INSERT INTO grants VALUES (1, 51, 0), (2, 52, 0), (3, 53, 0);

A: INSERT INTO grants VALUES (4, 54, 0);
B: INSERT INTO grants VALUES (5, 55, 0);
A: UPDATE grants SET level = 1 WHERE person = 54;
B: UPDATE grants SET level = 1 WHERE person = 55;
