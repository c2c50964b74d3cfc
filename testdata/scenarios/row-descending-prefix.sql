-- pattern: row-order
-- story: One statement walks a key prefix of dates downwards while another connection goes up.
-- schema: scenario

CREATE TABLE tallies (day DATE, shop INT, n INT, PRIMARY KEY (day, shop));
INSERT INTO tallies VALUES ('2025-05-01', 1, 0), ('2025-05-02', 1, 0), ('2025-05-02', 2, 0), ('2025-05-02', 3, 0), ('2025-05-03', 1, 0);

A: UPDATE tallies SET n = 1 WHERE day = '2025-05-02' AND shop = 1;
B: SELECT * FROM tallies WHERE day = '2025-05-02' ORDER BY shop DESC FOR UPDATE;
A: UPDATE tallies SET n = 1 WHERE day = '2025-05-02' AND shop = 3;
