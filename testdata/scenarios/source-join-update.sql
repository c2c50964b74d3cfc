-- pattern: source-read
-- story: A multi-table UPDATE only reads the rates, which another connection changes before it updates a price.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: table-order

CREATE TABLE fx (code CHAR(3) PRIMARY KEY, rate INT);
CREATE TABLE prices (id INT PRIMARY KEY, code CHAR(3), cents INT);
INSERT INTO fx VALUES ('EUR', 2), ('JPY', 3);
INSERT INTO prices VALUES (1, 'EUR', 5);

A: UPDATE fx SET rate = 4 WHERE code = 'EUR';
B: UPDATE prices p, fx SET p.cents = p.cents * fx.rate WHERE fx.code = p.code AND p.id = 1;
A: UPDATE prices SET cents = 9 WHERE id = 1;
