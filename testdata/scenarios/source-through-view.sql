-- pattern: source-read
-- story: A report is filled from a view while another connection updates the rows behind it from the far end.
-- schema: scenario
-- also-fits: fk-check-order

CREATE TABLE ledger (id INT PRIMARY KEY, cents INT);
CREATE VIEW credits AS SELECT * FROM ledger WHERE cents > 0;
CREATE TABLE report (id INT, cents INT);
INSERT INTO ledger VALUES (1, 5), (2, 5), (3, 5);

A: UPDATE ledger SET cents = 6 WHERE id = 3;
B: INSERT INTO report SELECT * FROM credits;
A: UPDATE ledger SET cents = 6 WHERE id = 1;
