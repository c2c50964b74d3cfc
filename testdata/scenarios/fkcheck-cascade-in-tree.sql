-- pattern: fk-check-order
-- story: Deleting a node cascades to its child in the same table, whose holder then updates the node.
-- schema: scenario
-- also-fits: row-order, index-order

CREATE TABLE nodes (id INT PRIMARY KEY, up INT, n INT, FOREIGN KEY (up) REFERENCES nodes (id) ON DELETE CASCADE);
INSERT INTO nodes VALUES (1, NULL, 0), (2, 1, 0);

A: UPDATE nodes SET n = 1 WHERE id = 2;
B: DELETE FROM nodes WHERE id = 1;
A: UPDATE nodes SET n = 1 WHERE id = 1;
