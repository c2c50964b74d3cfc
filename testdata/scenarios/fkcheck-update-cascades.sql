-- pattern: fk-check-order
-- story: A change of a parent's key cascades into a child whose holder then wants the parent.
-- schema: scenario

CREATE TABLE colours (name VARCHAR(10) PRIMARY KEY, n INT);
CREATE TABLE paints (id INT PRIMARY KEY, colour VARCHAR(10), n INT, FOREIGN KEY (colour) REFERENCES colours (name) ON UPDATE CASCADE);
INSERT INTO colours VALUES ('gray', 0);
INSERT INTO paints VALUES (1, 'gray', 0);

A: UPDATE paints SET n = 1 WHERE id = 1;
B: UPDATE colours SET name = 'grey' WHERE name = 'gray';
A: SELECT * FROM colours WHERE name = 'gray' FOR UPDATE;
