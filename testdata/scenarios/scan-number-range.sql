-- pattern: unindexed-scan
-- story: A range on an unindexed amount walks the whole table.
-- schema: scenario

CREATE TABLE debts (id INT PRIMARY KEY, amount INT, n INT);
INSERT INTO debts VALUES (501, 0, 0), (502, 0, 0), (503, 0, 0), (504, 90, 0);

A: UPDATE debts SET n = 1 WHERE id = 503;
B: UPDATE debts SET n = 2 WHERE amount > 50;
A: UPDATE debts SET n = 1 WHERE id = 501;
