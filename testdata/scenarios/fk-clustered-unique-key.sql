-- pattern: fk-parent-upgrade
-- story: The parent has no primary key, so its unique key holds the rows.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE teams (code CHAR(3) NOT NULL, wins INT, UNIQUE KEY team_code (code));
CREATE TABLE results (team CHAR(3), FOREIGN KEY (team) REFERENCES teams (code));
INSERT INTO teams VALUES ('AJX', 0), ('PSV', 0);

A: INSERT INTO results VALUES ('AJX');
B: INSERT INTO results VALUES ('AJX');
A: UPDATE teams SET wins = wins + 1 WHERE code = 'AJX';
B: UPDATE teams SET wins = wins + 1 WHERE code = 'AJX';
