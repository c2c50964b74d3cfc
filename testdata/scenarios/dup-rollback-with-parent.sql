-- pattern: duplicate-key
-- story: Three connections give one user a profile, whose unique key is also a foreign key; the first rolls back.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE persons (id INT PRIMARY KEY);
CREATE TABLE profiles (id INT AUTO_INCREMENT PRIMARY KEY, person_id INT NOT NULL, UNIQUE KEY person_id (person_id), FOREIGN KEY (person_id) REFERENCES persons (id));
INSERT INTO persons VALUES (5);

A: INSERT INTO profiles (person_id) VALUES (5);
B: INSERT INTO profiles (person_id) VALUES (5);
C: INSERT INTO profiles (person_id) VALUES (5);
A: ROLLBACK;
