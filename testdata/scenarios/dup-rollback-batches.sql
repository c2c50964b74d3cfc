-- pattern: duplicate-key
-- story: Three connections that have each logged a row insert one composite key; the first rolls back.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE journal (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TABLE claims (day DATE, slot INT, who CHAR(1), PRIMARY KEY (day, slot));

A: INSERT INTO claims VALUES ('2025-02-03', 4, 'A');
B: INSERT INTO journal VALUES ();
C: INSERT INTO journal VALUES ();
B: INSERT INTO claims VALUES ('2025-02-03', 4, 'B');
C: INSERT INTO claims VALUES ('2025-02-03', 4, 'C');
A: ROLLBACK;
