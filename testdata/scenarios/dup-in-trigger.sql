-- pattern: duplicate-key
-- story: A trigger registers words with INSERT IGNORE, in opposite orders.
-- schema: scenario

CREATE TABLE word (w VARCHAR(20) PRIMARY KEY);
CREATE TABLE post (id INT AUTO_INCREMENT PRIMARY KEY, w VARCHAR(20));
CREATE TRIGGER post_ai AFTER INSERT ON post FOR EACH ROW INSERT IGNORE INTO word VALUES (NEW.w);

A: INSERT INTO post (w) VALUES ('x');
B: INSERT INTO post (w) VALUES ('y');
A: INSERT INTO post (w) VALUES ('y');
B: INSERT INTO post (w) VALUES ('x');
