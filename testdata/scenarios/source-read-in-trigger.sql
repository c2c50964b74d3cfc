-- pattern: source-read
-- story: A trigger's plain SELECT locks a rate, because the statement that fired it writes.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE tax (id INT PRIMARY KEY, rate INT);
CREATE TABLE bills (id INT PRIMARY KEY, cents INT);
CREATE TRIGGER bills_bu BEFORE UPDATE ON bills FOR EACH ROW SET NEW.cents = NEW.cents * (SELECT rate FROM tax WHERE id = 1);
INSERT INTO tax VALUES (1, 2);
INSERT INTO bills VALUES (1, 5);

A: UPDATE tax SET rate = 3 WHERE id = 1;
B: UPDATE bills SET cents = 6 WHERE id = 1;
A: DELETE FROM bills WHERE id = 1;
