-- pattern: fk-parent-upgrade
-- story: Both add a child, and then update its parent with a scan that passes another row first.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE p (id INT PRIMARY KEY, code INT, n INT);
CREATE TABLE c (id INT AUTO_INCREMENT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id));
INSERT INTO p VALUES (1, 10, 0), (2, 20, 0);

A: INSERT INTO c (p) VALUES (2);
B: INSERT INTO c (p) VALUES (2);
A: UPDATE p SET n = 1 WHERE code = 20;
B: UPDATE p SET n = 1 WHERE code = 20;
