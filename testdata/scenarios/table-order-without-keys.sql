-- pattern: table-order
-- story: Two one-row tables with no key are updated in opposite orders; each statement needs the only row.
-- schema: scenario
-- also-fits: unindexed-scan

CREATE TABLE north (name VARCHAR(10), n INT);
CREATE TABLE south (name VARCHAR(10), n INT);
INSERT INTO north VALUES ('total', 0);
INSERT INTO south VALUES ('total', 0);

A: UPDATE north SET n = n + 1 WHERE name = 'total';
B: UPDATE south SET n = n + 1 WHERE name = 'total';
A: UPDATE south SET n = n + 1 WHERE name = 'total';
B: UPDATE north SET n = n + 1 WHERE name = 'total';
