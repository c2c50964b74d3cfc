-- pattern: row-order
-- story: Each connection reads one doctor's row and then updates the other's: nothing is upgraded.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE doctors (id INT PRIMARY KEY, on_call INT);
CREATE TABLE rota (id INT PRIMARY KEY, doctor INT, FOREIGN KEY (doctor) REFERENCES doctors (id));
INSERT INTO doctors VALUES (1, 1), (2, 1);

A: SELECT on_call FROM doctors WHERE id = 1;
B: SELECT on_call FROM doctors WHERE id = 2;
A: UPDATE doctors SET on_call = 0 WHERE id = 2;
B: UPDATE doctors SET on_call = 0 WHERE id = 1;
