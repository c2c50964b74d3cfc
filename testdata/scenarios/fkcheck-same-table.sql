-- pattern: fk-check-order
-- story: Each connection updates one employee and then makes the other one's row a manager.
-- schema: scenario
-- also-fits: row-order

CREATE TABLE staff (id INT PRIMARY KEY, manager_id INT, grade INT, FOREIGN KEY (manager_id) REFERENCES staff (id));
INSERT INTO staff VALUES (1, NULL, 0), (2, NULL, 0);

A: UPDATE staff SET grade = 1 WHERE id = 1;
B: UPDATE staff SET grade = 1 WHERE id = 2;
A: UPDATE staff SET manager_id = 2 WHERE id = 1;
B: INSERT INTO staff (id, manager_id, grade) VALUES (3, 1, 0);
