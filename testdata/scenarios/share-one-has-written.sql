-- pattern: shared-upgrade
-- story: Both connections read a parent in share mode; only one has written anything, to an unrelated table.
-- schema: scenario
-- also-fits: fk-parent-upgrade

CREATE TABLE teams (id INT PRIMARY KEY, size INT);
CREATE TABLE players (id INT PRIMARY KEY, team INT, FOREIGN KEY (team) REFERENCES teams (id));
CREATE TABLE visits (id INT AUTO_INCREMENT PRIMARY KEY);
INSERT INTO teams VALUES (44, 0);

A: INSERT INTO visits VALUES ();
A: SELECT size FROM teams WHERE id = 44 LOCK IN SHARE MODE;
B: SELECT size FROM teams WHERE id = 44 LOCK IN SHARE MODE;
A: SELECT size FROM teams WHERE id = 44 FOR UPDATE;
B: DELETE FROM teams WHERE id = 44;
