-- pattern: shared-upgrade
-- story: Under SERIALIZABLE both count the doctors on call, and each then signs off a different one.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE on_call (shift INT, doctor INT, active INT, PRIMARY KEY (shift, doctor));
INSERT INTO on_call VALUES (1, 1, 1), (1, 2, 1), (2, 1, 1);

A: SELECT SUM(active) FROM on_call WHERE shift = 1;
B: SELECT SUM(active) FROM on_call WHERE shift = 1;
A: UPDATE on_call SET active = 0 WHERE shift = 1 AND doctor = 1;
B: UPDATE on_call SET active = 0 WHERE shift = 1 AND doctor = 2;
