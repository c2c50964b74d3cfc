-- pattern: source-read
-- story: A multi-table DELETE only reads its second table.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE tokens (id INT PRIMARY KEY, owner INT);
CREATE TABLE owners (id INT PRIMARY KEY, gone INT);
INSERT INTO tokens VALUES (1, 7);
INSERT INTO owners VALUES (7, 1), (8, 0);

A: UPDATE owners SET gone = 0 WHERE id = 7;
B: DELETE t FROM tokens AS t LEFT JOIN owners AS o ON o.id = t.owner WHERE t.id = 1 AND o.gone = 1;
A: UPDATE tokens SET owner = 8 WHERE id = 1;
