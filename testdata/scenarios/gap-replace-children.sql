-- pattern: gap-insert
-- story: Each connection updates its own parent, deletes its missing children and inserts new ones.
-- schema: scenario

CREATE TABLE recipes (id INT PRIMARY KEY, v INT);
CREATE TABLE steps (id INT AUTO_INCREMENT PRIMARY KEY, recipe_id INT, CONSTRAINT fk_steps FOREIGN KEY (recipe_id) REFERENCES recipes (id));
INSERT INTO recipes VALUES (1, 0), (2, 0), (3, 0);
INSERT INTO steps (recipe_id) VALUES (1);

A: UPDATE recipes SET v = 1 WHERE id = 2;
B: UPDATE recipes SET v = 1 WHERE id = 3;
A: DELETE FROM steps WHERE recipe_id = 2;
B: DELETE FROM steps WHERE recipe_id = 3;
A: INSERT INTO steps (recipe_id) VALUES (2);
B: INSERT INTO steps (recipe_id) VALUES (3);
