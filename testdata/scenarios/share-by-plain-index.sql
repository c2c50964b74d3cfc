-- pattern: shared-upgrade
-- story: Both connections read a customer's rows through a non-unique index, and then update them the same way.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE credits (id INT PRIMARY KEY, customer INT, n INT, KEY (customer));
INSERT INTO credits VALUES (1, 10, 0), (2, 20, 0), (3, 30, 0), (4, 40, 0), (5, 50, 0), (6, 60, 0);

A: SELECT n FROM credits WHERE customer = 20;
B: SELECT n FROM credits WHERE customer = 20;
A: UPDATE credits SET n = 1 WHERE customer = 20;
B: UPDATE credits SET n = 1 WHERE customer = 20;
