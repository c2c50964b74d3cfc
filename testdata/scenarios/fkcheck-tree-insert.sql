-- pattern: fk-check-order
-- story: Each renames a folder and then inserts a folder under the other's.
-- schema: scenario
-- also-fits: duplicate-key

CREATE TABLE folder (id INT AUTO_INCREMENT PRIMARY KEY, parent INT, name VARCHAR(9), FOREIGN KEY (parent) REFERENCES folder (id));
INSERT INTO folder VALUES (1, NULL, 'a'), (2, NULL, 'b');

A: UPDATE folder SET name = 'x' WHERE id = 1;
B: UPDATE folder SET name = 'y' WHERE id = 2;
A: INSERT INTO folder VALUES (NULL, 2, 'p');
B: INSERT INTO folder VALUES (NULL, 1, 'q');
