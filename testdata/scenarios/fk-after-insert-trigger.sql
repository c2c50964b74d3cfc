-- pattern: fk-parent-upgrade
-- story: The child's own trigger updates the parent; a third connection's shared lock holds both writers after their checks.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE threads (id INT PRIMARY KEY, replies INT);
CREATE TABLE replies (id INT PRIMARY KEY, thread INT, FOREIGN KEY (thread) REFERENCES threads (id));
CREATE TABLE pause (id INT PRIMARY KEY);
CREATE TRIGGER replies_ai AFTER INSERT ON replies FOR EACH ROW
  BEGIN
    SELECT id INTO @pause FROM pause WHERE id = 1 LOCK IN SHARE MODE;
    UPDATE threads SET replies = replies + 1 WHERE id = NEW.thread;
  END;
INSERT INTO threads VALUES (80, 0);
INSERT INTO pause VALUES (1);

C: SELECT * FROM pause WHERE id = 1 FOR UPDATE;
A: INSERT INTO replies VALUES (1, 80);
B: INSERT INTO replies VALUES (2, 80);
C: COMMIT;
