-- pattern: duplicate-key
-- story: Each connection deletes a unique value and inserts it again, then inserts beside the other's.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: gap-insert

CREATE TABLE ranks (id INT AUTO_INCREMENT PRIMARY KEY, place INT NOT NULL, UNIQUE KEY by_place (place));
INSERT INTO ranks (place) VALUES (10), (20), (30), (40), (50), (60);

A: DELETE FROM ranks WHERE place = 20;
A: INSERT INTO ranks (place) VALUES (20);
B: DELETE FROM ranks WHERE place = 50;
B: INSERT INTO ranks (place) VALUES (50);
A: INSERT INTO ranks (place) VALUES (55);
B: INSERT INTO ranks (place) VALUES (25);
