-- pattern: source-read
-- story: INSERT ... WHERE NOT EXISTS shares the gap that it checks, and each connection's next insert goes into the other's.
-- schema: scenario
-- also-fits: gap-insert, duplicate-key

CREATE TABLE follows (person INT, KEY (person));
INSERT INTO follows (person) VALUES (10), (20), (30), (40);

A: INSERT INTO follows (person) SELECT 15 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM follows WHERE person = 15);
B: INSERT INTO follows (person) SELECT 35 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM follows WHERE person = 35);
A: INSERT INTO follows (person) SELECT 36 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM follows WHERE person = 36);
B: INSERT INTO follows (person) SELECT 16 FROM DUAL WHERE NOT EXISTS (SELECT 1 FROM follows WHERE person = 16);
