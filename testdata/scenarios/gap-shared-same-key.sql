-- pattern: gap-insert
-- story: Both connections check the same missing primary key in share mode, and insert it.
-- schema: scenario
-- undecided: duplicate-key
-- also-fits: duplicate-key

CREATE TABLE once (id INT PRIMARY KEY);
INSERT INTO once VALUES (1), (9);

A: SELECT * FROM once WHERE id = 5 LOCK IN SHARE MODE;
B: SELECT * FROM once WHERE id = 5 LOCK IN SHARE MODE;
A: INSERT INTO once VALUES (5);
B: INSERT INTO once VALUES (5);
