-- pattern: auto-inc
-- story: A copy holds the auto-increment lock of a log while it waits for a row whose update logs through a trigger.
-- schema: scenario
-- skip: mysql-8.0.33, mysql-8.4.2, mysql-9.6.0, mariadb

CREATE TABLE docs (id INT PRIMARY KEY, v INT);
CREATE TABLE doc_log (id INT AUTO_INCREMENT PRIMARY KEY, doc INT);
CREATE TRIGGER docs_au AFTER UPDATE ON docs FOR EACH ROW INSERT INTO doc_log (doc) VALUES (NEW.id);
INSERT INTO docs VALUES (1, 0), (2, 0);

A: SELECT * FROM docs WHERE id = 2 FOR UPDATE;
B: INSERT INTO doc_log (doc) SELECT id FROM docs;
A: UPDATE docs SET v = 1 WHERE id = 2;
