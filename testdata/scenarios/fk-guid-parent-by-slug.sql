-- pattern: fk-parent-upgrade
-- story: Votes reference a poll by its text key, and both voters then update the poll through another unique index.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE polls (guid CHAR(36) PRIMARY KEY, slug VARCHAR(30) NOT NULL, votes INT NOT NULL, UNIQUE KEY polls_slug (slug));
CREATE TABLE ballots (id INT AUTO_INCREMENT PRIMARY KEY, poll CHAR(36) NOT NULL, FOREIGN KEY (poll) REFERENCES polls (guid));
INSERT INTO polls VALUES ('7b0e1c52-55aa-4f0b-9d0e-0c1f2a3b4c5d', 'lunch', 0), ('8c1f2d63-66bb-4a1c-8e1f-1d2a3b4c5d6e', 'venue', 0);

A: INSERT INTO ballots (poll) VALUES ('7b0e1c52-55aa-4f0b-9d0e-0c1f2a3b4c5d');
B: INSERT INTO ballots (poll) VALUES ('7b0e1c52-55aa-4f0b-9d0e-0c1f2a3b4c5d');
A: UPDATE polls SET votes = votes + 1 WHERE slug = 'lunch';
B: UPDATE polls SET votes = votes + 1 WHERE slug = 'lunch';
