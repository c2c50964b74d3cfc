-- pattern: source-read
-- story: Each INSERT ... SELECT computes the next number from the same table, and both are held up until they share its end.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE receipts (till INT, number INT, PRIMARY KEY (till, number));
INSERT INTO receipts VALUES (1, 1), (1, 2);

C: SELECT * FROM receipts WHERE till = 1 AND number = 2 FOR UPDATE;
A: INSERT INTO receipts SELECT 1, MAX(number) + 1 FROM receipts WHERE till = 1;
B: INSERT INTO receipts SELECT 1, MAX(number) + 1 FROM receipts WHERE till = 1;
C: COMMIT;
