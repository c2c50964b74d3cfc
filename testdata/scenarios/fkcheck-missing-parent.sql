-- pattern: fk-check-order
-- story: Both child inserts fail for want of a parent, and both connections then create it.
-- schema: scenario
-- undecided mysql-9.6.0: gap-insert
-- skip: mysql-8.0.33, mysql-8.4.2
-- also-fits: gap-insert, duplicate-key

CREATE TABLE hosts (id INT PRIMARY KEY);
CREATE TABLE probes (id INT AUTO_INCREMENT PRIMARY KEY, host INT, FOREIGN KEY (host) REFERENCES hosts (id));
INSERT INTO hosts VALUES (1), (90);

A!1452: INSERT INTO probes (host) VALUES (40);
B!1452: INSERT INTO probes (host) VALUES (41);
A: INSERT INTO hosts VALUES (40);
B: INSERT INTO hosts VALUES (41);
