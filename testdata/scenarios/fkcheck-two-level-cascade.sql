-- pattern: fk-check-order
-- story: A delete cascades through two tables into a row whose holder then updates the top one.
-- schema: scenario

CREATE TABLE orgs (id INT PRIMARY KEY, n INT);
CREATE TABLE repos (id INT PRIMARY KEY, org INT, FOREIGN KEY (org) REFERENCES orgs (id) ON DELETE CASCADE);
CREATE TABLE builds (id INT PRIMARY KEY, repo INT, ok INT, FOREIGN KEY (repo) REFERENCES repos (id) ON DELETE SET NULL);
INSERT INTO orgs VALUES (1, 0);
INSERT INTO repos VALUES (2, 1);
INSERT INTO builds VALUES (3, 2, 0);

A: UPDATE builds SET ok = 1 WHERE id = 3;
B: DELETE FROM orgs WHERE id = 1;
A: UPDATE orgs SET n = 1 WHERE id = 1;
