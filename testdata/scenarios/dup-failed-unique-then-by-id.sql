-- pattern: duplicate-key
-- story: Both inserts fail on a unique key, and both connections then delete that row by its primary key.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: shared-upgrade, index-order

CREATE TABLE tokens (id INT PRIMARY KEY, person INT NOT NULL UNIQUE);
INSERT INTO tokens VALUES (1, 500), (2, 600);

A!1062: INSERT INTO tokens VALUES (7, 500);
B!1062: INSERT INTO tokens VALUES (8, 500);
A: DELETE FROM tokens WHERE id = 1;
B: DELETE FROM tokens WHERE id = 1;
