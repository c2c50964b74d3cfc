-- pattern: unindexed-scan
-- story: A purge by an unindexed date passes live rows.
-- schema: scenario

CREATE TABLE carts (cart_no BIGINT PRIMARY KEY, touched DATETIME, n INT);
INSERT INTO carts VALUES (7000001, '2025-06-01', 0), (7000002, '2025-06-01', 0), (7000003, '2025-06-01', 0), (7000004, '2020-01-01', 0);

A: UPDATE carts SET n = 1 WHERE cart_no = 7000003;
B: DELETE FROM carts WHERE touched < '2021-01-01 00:00:00';
A: UPDATE carts SET n = 1 WHERE cart_no = 7000001;
