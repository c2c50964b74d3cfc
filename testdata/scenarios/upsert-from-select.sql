-- pattern: upsert
-- story: A roll-up upserts totals from a SELECT while another connection changes them in the other order.
-- schema: scenario
-- also-fits: source-read

CREATE TABLE hits (id INT PRIMARY KEY, page INT);
CREATE TABLE totals (page INT PRIMARY KEY, n INT);
INSERT INTO hits VALUES (1, 10), (2, 20);
INSERT INTO totals VALUES (10, 0), (20, 0);

A: UPDATE totals SET n = 0 WHERE page = 20;
B: INSERT INTO totals SELECT page, 1 FROM hits ORDER BY id ON DUPLICATE KEY UPDATE n = n + 1;
A: DELETE FROM totals WHERE page = 10;
