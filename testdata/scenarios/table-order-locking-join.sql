-- pattern: table-order
-- story: A locking join takes parent and child in the other order than two updates do.
-- schema: scenario

CREATE TABLE trips (id INT PRIMARY KEY, n INT);
CREATE TABLE legs (id INT PRIMARY KEY, trip INT, n INT, FOREIGN KEY (trip) REFERENCES trips (id) ON DELETE CASCADE);
INSERT INTO trips VALUES (1, 0), (2, 0);
INSERT INTO legs VALUES (1, 1, 0), (2, 2, 0);

A: UPDATE legs SET n = 1 WHERE id = 1;
B: SELECT * FROM trips t INNER JOIN legs l ON (l.trip = t.id) WHERE t.id = 1 FOR UPDATE;
A: UPDATE trips SET n = 1 WHERE id = 1;
