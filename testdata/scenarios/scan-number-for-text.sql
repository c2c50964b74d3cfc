-- pattern: unindexed-scan
-- story: The indexed text column is compared with a number, so the index is of no use.
-- schema: scenario

CREATE TABLE parcels (parcel_no INT PRIMARY KEY, barcode VARCHAR(12) NOT NULL, state INT, KEY (barcode));
INSERT INTO parcels VALUES (1, '7001', 0), (2, '7002', 0), (3, '7003', 0), (4, '7004', 0);

A: UPDATE parcels SET state = 1 WHERE barcode = '7002';
B: UPDATE parcels SET state = 1 WHERE barcode = '7004';
A: UPDATE parcels SET state = 2 WHERE barcode = 7002;
B: UPDATE parcels SET state = 2 WHERE barcode = 7004;
