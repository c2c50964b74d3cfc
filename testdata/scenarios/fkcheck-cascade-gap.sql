-- pattern: fk-check-order
-- story: A cascading delete locks the gap after its children, where the other connection adds a child.
-- schema: scenario
-- undecided mysql-9.6.0: gap-insert
-- also-fits: gap-insert

CREATE TABLE albums (id INT PRIMARY KEY);
CREATE TABLE tracks (id INT AUTO_INCREMENT PRIMARY KEY, album INT, FOREIGN KEY (album) REFERENCES albums (id) ON DELETE CASCADE);
INSERT INTO albums VALUES (10), (11), (20), (21), (30);
INSERT INTO tracks (album) VALUES (10), (20), (30);

A: DELETE FROM albums WHERE id = 10;
B: DELETE FROM albums WHERE id = 20;
A: INSERT INTO tracks (album) VALUES (21);
B: INSERT INTO tracks (album) VALUES (11);
