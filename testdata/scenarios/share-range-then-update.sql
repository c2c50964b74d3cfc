-- pattern: shared-upgrade
-- story: Both connections read a range of one partition in share mode, and each updates another row of it.
-- schema: scenario

CREATE TABLE shifts (ward INT, slot INT, on_call INT, PRIMARY KEY (ward, slot)) PARTITION BY HASH (ward) PARTITIONS 2;
INSERT INTO shifts VALUES (1, 1, 1), (1, 2, 1), (1, 3, 1), (3, 1, 1);

A: SELECT SUM(on_call) FROM shifts WHERE ward = 1 LOCK IN SHARE MODE;
B: SELECT SUM(on_call) FROM shifts WHERE ward = 1 LOCK IN SHARE MODE;
A: UPDATE shifts SET on_call = 0 WHERE ward = 1 AND slot = 1;
B: UPDATE shifts SET on_call = 0 WHERE ward = 1 AND slot = 2;
