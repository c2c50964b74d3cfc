-- pattern: source-read
-- story: Each UPDATE picks its row from a derived table over the same table, and then wants that row.
-- schema: scenario
-- skip: mariadb
-- also-fits: shared-upgrade

CREATE TABLE queue (id INT PRIMARY KEY, taken INT);
INSERT INTO queue VALUES (1, 0), (2, 0);

C: UPDATE queue SET taken = 9 WHERE id = 2;
A: UPDATE queue q JOIN (SELECT MIN(id + 0) AS id FROM queue WHERE taken = 0) pick ON pick.id = q.id SET q.taken = 1;
B: UPDATE queue q JOIN (SELECT MIN(id + 0) AS id FROM queue WHERE taken = 0) pick ON pick.id = q.id SET q.taken = 2;
C: COMMIT;
