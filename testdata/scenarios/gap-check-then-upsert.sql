-- pattern: gap-insert
-- story: Both connections lock a missing key and then upsert it; the upsert is not what locked the gap.
-- schema: scenario
-- also-fits: upsert

CREATE TABLE prefs (person INT PRIMARY KEY, theme VARCHAR(10));
INSERT INTO prefs VALUES (1, 'dark'), (99, 'dark');

A: SELECT * FROM prefs WHERE person = 41 FOR UPDATE;
B: SELECT * FROM prefs WHERE person = 42 FOR UPDATE;
A: INSERT INTO prefs VALUES (41, 'light') ON DUPLICATE KEY UPDATE theme = 'light';
B: INSERT INTO prefs VALUES (42, 'light') ON DUPLICATE KEY UPDATE theme = 'light';
