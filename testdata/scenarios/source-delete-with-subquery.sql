-- pattern: source-read
-- story: A DELETE reads blocked users in a subquery while another connection changes a user and then that user's session.
-- schema: scenario

CREATE TABLE members (id INT PRIMARY KEY, blocked INT);
CREATE TABLE sessions (id INT PRIMARY KEY, member INT, seen INT);
INSERT INTO members VALUES (1, 0), (2, 1);
INSERT INTO sessions VALUES (11, 1, 0), (12, 2, 0);

A: UPDATE members SET blocked = 0 WHERE id = 2;
B: DELETE FROM sessions WHERE id = 12 AND EXISTS (SELECT 1 FROM members m WHERE m.id = sessions.member AND m.blocked = 1);
A: UPDATE sessions SET seen = 1 WHERE id = 12;
