-- pattern: unindexed-scan
-- story: One side of an OR has no index, and the scan that waits for a row blocks its holder's insert.
-- schema: scenario
-- also-fits: gap-insert

CREATE TABLE coupons (id INT PRIMARY KEY, code VARCHAR(10), used INT);
INSERT INTO coupons VALUES (10, 'p', 0), (20, 'q', 0), (30, 'r', 0), (40, 's', 0);
INSERT INTO coupons SELECT 1000 + 100 * a.id + 10 * b.id + c.id, 'z', 0 FROM coupons a, coupons b, coupons c;
ANALYZE TABLE coupons;

A: UPDATE coupons SET used = 1 WHERE id = 30;
B: UPDATE coupons SET used = 2 WHERE id = 40 OR code = 's';
A: INSERT INTO coupons VALUES (15, 't', 0);
