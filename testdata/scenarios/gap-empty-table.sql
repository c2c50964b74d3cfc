-- pattern: gap-insert
-- story: Both connections lock a missing key of an empty table, and insert.
-- schema: scenario

CREATE TABLE mutexes (name VARCHAR(20) PRIMARY KEY);

A: SELECT * FROM mutexes WHERE name = 'import' FOR UPDATE;
B: SELECT * FROM mutexes WHERE name = 'import' FOR UPDATE;
A: INSERT IGNORE INTO mutexes VALUES ('import');
B: INSERT IGNORE INTO mutexes VALUES ('import');
