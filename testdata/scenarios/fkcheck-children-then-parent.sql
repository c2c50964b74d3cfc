-- pattern: fk-check-order
-- story: Each connection deletes its children and then their parent, whose check runs on into the other's deleted children.
-- schema: scenario

CREATE TABLE lists (id INT PRIMARY KEY);
CREATE TABLE items (id INT PRIMARY KEY, list_id INT, FOREIGN KEY (list_id) REFERENCES lists (id));
INSERT INTO lists VALUES (1), (2);
INSERT INTO items VALUES (11, 1), (21, 2);

A: DELETE FROM items WHERE id = 11;
B: DELETE FROM items WHERE id = 21;
A: DELETE IGNORE FROM lists WHERE id = 2;
B: DELETE IGNORE FROM lists WHERE id = 1;
