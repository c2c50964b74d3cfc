-- pattern: duplicate-key
-- story: Both connections log a row, fail to insert a counter that exists, and update it.
-- schema: scenario
-- undecided: shared-upgrade
-- also-fits: shared-upgrade, fk-parent-upgrade

CREATE TABLE trail (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TABLE counters (name VARCHAR(10) PRIMARY KEY, n INT);
INSERT INTO counters VALUES ('hits', 0);

A: INSERT INTO trail VALUES ();
B: INSERT INTO trail VALUES ();
A: INSERT IGNORE INTO counters VALUES ('hits', 0);
B: INSERT IGNORE INTO counters VALUES ('hits', 0);
A: UPDATE counters SET n = n + 1 WHERE name = 'hits';
B: UPDATE counters SET n = n + 1 WHERE name = 'hits';
