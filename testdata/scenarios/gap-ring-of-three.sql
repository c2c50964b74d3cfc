-- pattern: gap-insert
-- story: Three connections each lock one range of dates and then insert into the next one's.
-- schema: scenario

CREATE TABLE bookings (room INT, day DATE, PRIMARY KEY (room, day));
INSERT INTO bookings VALUES (1, '2025-01-01'), (1, '2025-12-01'), (2, '2025-01-01'), (2, '2025-12-01'), (3, '2025-01-01'), (3, '2025-12-01');

A: SELECT * FROM bookings WHERE room = 1 AND day BETWEEN '2025-03-01' AND '2025-04-01' FOR UPDATE;
B: SELECT * FROM bookings WHERE room = 2 AND day BETWEEN '2025-03-01' AND '2025-04-01' FOR UPDATE;
C: SELECT * FROM bookings WHERE room = 3 AND day BETWEEN '2025-03-01' AND '2025-04-01' FOR UPDATE;
A: INSERT INTO bookings VALUES (2, '2025-03-05');
B: INSERT INTO bookings VALUES (3, '2025-03-05');
C: INSERT INTO bookings VALUES (1, '2025-03-05');
