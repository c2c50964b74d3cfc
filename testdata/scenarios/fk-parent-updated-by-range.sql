-- pattern: fk-parent-upgrade
-- story: Both connections add a child, and then update a range of parents that includes its own.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE tree (id INT PRIMARY KEY, size INT);
CREATE TABLE leaf (id INT AUTO_INCREMENT PRIMARY KEY, tree_id INT, FOREIGN KEY (tree_id) REFERENCES tree (id));
INSERT INTO tree VALUES (1, 0), (2, 0), (3, 0), (50, 0);

A: INSERT INTO leaf (tree_id) VALUES (1);
B: INSERT INTO leaf (tree_id) VALUES (1);
A: UPDATE tree SET size = size + 1 WHERE id <= 2;
B: UPDATE tree SET size = size + 1 WHERE id <= 2;
