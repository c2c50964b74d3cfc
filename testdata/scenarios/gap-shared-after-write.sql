-- pattern: gap-insert
-- story: Both connections log a row, count overlapping bookings and insert one.
-- schema: scenario
-- isolation: SERIALIZABLE
-- also-fits: duplicate-key, source-read

CREATE TABLE attempts (id INT AUTO_INCREMENT PRIMARY KEY);
CREATE TABLE stays (id INT AUTO_INCREMENT PRIMARY KEY, room INT, KEY by_room (room));
INSERT INTO stays (room) VALUES (1), (9);

A: INSERT INTO attempts VALUES ();
B: INSERT INTO attempts VALUES ();
A: SELECT COUNT(*) FROM stays WHERE room = 4;
B: SELECT COUNT(*) FROM stays WHERE room = 4;
A: INSERT INTO stays (room) VALUES (4);
B: INSERT INTO stays (room) VALUES (4);
