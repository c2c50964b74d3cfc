-- pattern: duplicate-key
-- story: On newer MySQL an ignored duplicate leaves a lock on the end of the primary key, where both then insert.
-- schema: scenario
-- skip: mysql-5.7.20, mariadb
-- also-fits: gap-insert

CREATE TABLE labels (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL UNIQUE);
INSERT INTO labels (name) VALUES ('bug'), ('docs'), ('perf');

C: SELECT * FROM labels WHERE name IN ('bug', 'docs') FOR UPDATE;
A: INSERT IGNORE INTO labels (name) VALUES ('bug');
B: INSERT IGNORE INTO labels (name) VALUES ('docs');
C: COMMIT;
A: INSERT IGNORE INTO labels (name) VALUES ('ui');
B: INSERT IGNORE INTO labels (name) VALUES ('ux');
