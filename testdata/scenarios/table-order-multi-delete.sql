-- pattern: table-order
-- story: A delete from two joined tables meets a writer that takes them the other way round.
-- schema: scenario

CREATE TABLE doc (id INT PRIMARY KEY, n INT);
CREATE TABLE meta (doc_id INT PRIMARY KEY, n INT);
INSERT INTO doc VALUES (1, 0), (2, 0);
INSERT INTO meta VALUES (1, 0), (2, 0);

A: UPDATE meta SET n = 1 WHERE doc_id = 1;
B: DELETE d, m FROM doc d STRAIGHT_JOIN meta m ON m.doc_id = d.id WHERE d.id = 1;
A: UPDATE doc SET n = 1 WHERE id = 1;
