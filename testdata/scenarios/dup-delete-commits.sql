-- pattern: duplicate-key
-- story: A releases a lease by deleting it, and two waiting inserts of that key then block each other.
-- schema: scenario

CREATE TABLE leases (name VARCHAR(20) PRIMARY KEY, holder INT);
INSERT INTO leases VALUES ('cron', 1), ('mail', 1);

R: START TRANSACTION WITH CONSISTENT SNAPSHOT;
A: DELETE FROM leases WHERE name = 'cron';
B: INSERT INTO leases VALUES ('cron', 2);
C: INSERT INTO leases VALUES ('cron', 3);
A: COMMIT;
