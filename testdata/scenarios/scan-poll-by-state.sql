-- pattern: unindexed-scan
-- story: A poller walks jobs in key order for want of an index on their state.
-- schema: scenario

CREATE TABLE jobs (id INT PRIMARY KEY, state VARCHAR(10), taken_at DATETIME NULL);
INSERT INTO jobs VALUES (1, 'done', NOW()), (2, 'done', NOW()), (3, 'busy', NOW()), (4, 'new', NULL);

A: UPDATE jobs SET state = 'done' WHERE id = 3;
B: select * from `jobs` where (`taken_at` is null) order by `id` asc limit 1 for update;
A: DELETE FROM jobs WHERE id = 1;
