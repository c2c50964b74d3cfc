-- pattern: fk-parent-upgrade
-- story: A link row references two tables; each writer then updates them in another order.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE students (id INT PRIMARY KEY, n INT);
CREATE TABLE courses (id INT PRIMARY KEY, n INT);
CREATE TABLE marks (id INT AUTO_INCREMENT PRIMARY KEY, student INT, course INT, FOREIGN KEY (student) REFERENCES students (id), FOREIGN KEY (course) REFERENCES courses (id));
INSERT INTO students VALUES (11, 0);
INSERT INTO courses VALUES (22, 0);

A: INSERT INTO marks (student, course) VALUES (11, 22);
B: INSERT INTO marks (student, course) VALUES (11, 22);
A: UPDATE students SET n = 1 WHERE id = 11;
B: UPDATE courses SET n = 1 WHERE id = 22;
