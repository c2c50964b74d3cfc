-- pattern: fk-parent-upgrade
-- story: A procedure adds a bid and raises the lot's price; a third connection holds both callers between the two steps.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE lots (house SMALLINT, lot_no INT, price DECIMAL(9,2), PRIMARY KEY (house, lot_no));
CREATE TABLE bids (id INT AUTO_INCREMENT PRIMARY KEY, house SMALLINT, lot_no INT, FOREIGN KEY (house, lot_no) REFERENCES lots (house, lot_no));
CREATE TABLE gate (id INT PRIMARY KEY);
CREATE PROCEDURE bid(h SMALLINT, l INT)
  BEGIN
    INSERT INTO bids (house, lot_no) VALUES (h, l);
    SELECT id INTO @gate FROM gate WHERE id = 1 LOCK IN SHARE MODE;
    UPDATE lots SET price = price + 1 WHERE house = h AND lot_no = l;
  END;
INSERT INTO lots VALUES (2, 310, 5);
INSERT INTO gate VALUES (1);

C: SELECT * FROM gate WHERE id = 1 FOR UPDATE;
A: CALL bid(2, 310);
B: CALL bid(2, 310);
C: COMMIT;
