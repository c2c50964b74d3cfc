-- pattern: shared-upgrade
-- story: Both connections read a row in share mode and then upsert it.
-- schema: scenario

CREATE TABLE options (name VARCHAR(20) PRIMARY KEY, value TEXT);
INSERT INTO options VALUES ('theme', 'a');

A: SELECT value FROM options WHERE name = 'theme' LOCK IN SHARE MODE;
B: SELECT value FROM options WHERE name = 'theme' LOCK IN SHARE MODE;
A: REPLACE INTO options SET name = 'theme', value = 'b';
B: REPLACE INTO options SET name = 'theme', value = 'c';
