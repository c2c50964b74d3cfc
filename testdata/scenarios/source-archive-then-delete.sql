-- pattern: source-read
-- story: Both connections archive a range of rows and then delete it.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE events (id INT PRIMARY KEY, body VARCHAR(10));
CREATE TABLE old_events (id INT, body VARCHAR(10));
INSERT INTO events VALUES (1, 'a'), (2, 'b'), (3, 'c'), (9, 'd');

A: INSERT INTO old_events SELECT * FROM events WHERE id < 3;
B: INSERT INTO old_events SELECT * FROM events WHERE id < 3;
A: DELETE FROM events WHERE id < 3;
B: DELETE FROM events WHERE id < 3;
