-- pattern: row-order
-- story: A statement finds its rows through a non-unique index while another connection takes them by key the other way.
-- schema: scenario

CREATE TABLE mails (id INT PRIMARY KEY, box ENUM('in', 'out', 'old'), seen INT, KEY (box));
INSERT INTO mails VALUES (1, 'in', 0), (2, 'in', 0), (3, 'old', 0), (4, 'old', 0), (5, 'old', 0), (6, 'old', 0), (7, 'old', 0), (8, 'old', 0), (9, 'old', 0), (10, 'old', 0), (11, 'old', 0), (12, 'old', 0);

A: UPDATE mails SET seen = 1 WHERE id = 2;
B: UPDATE mails FORCE INDEX (box) SET seen = 1 WHERE box = 'in';
A: UPDATE mails SET seen = 1 WHERE id = 1;
