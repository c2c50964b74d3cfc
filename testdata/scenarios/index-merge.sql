-- pattern: index-order
-- story: An index merge holds one index's entry and waits for the row, whose holder changes that entry.
-- schema: scenario

CREATE TABLE scores (id INT PRIMARY KEY, guild INT, hero INT, n INT, KEY (guild), KEY (hero));
INSERT INTO scores SELECT a.n * 10 + b.n, a.n, b.n, 0 FROM (SELECT 1 n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6) a, (SELECT 1 n UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6) b;

A: SELECT * FROM scores WHERE id = 22 FOR UPDATE;
B: UPDATE scores FORCE INDEX (guild, hero) SET n = 1 WHERE guild = 2 OR hero = 5;
A: UPDATE scores SET guild = 9 WHERE id = 22;
