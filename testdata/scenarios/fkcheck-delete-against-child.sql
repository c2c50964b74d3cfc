-- pattern: fk-check-order
-- story: Deleting a folder waits for a file that is being deleted by a connection that then wants the folder.
-- schema: scenario

CREATE TABLE folders (id INT PRIMARY KEY, files INT);
CREATE TABLE files (id INT PRIMARY KEY, folder_id INT, FOREIGN KEY (folder_id) REFERENCES folders (id));
INSERT INTO folders VALUES (1, 1), (2, 1);
INSERT INTO files VALUES (10, 1), (20, 2);

A: DELETE FROM files WHERE id = 10;
B: DELETE FROM folders WHERE id = 1;
A: UPDATE folders SET files = 0 WHERE id = 1;
