-- pattern: unindexed-scan
-- story: A locking read by an unindexed state passes rows of a table with a text key.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE tasks (uuid CHAR(8) PRIMARY KEY, state VARCHAR(10), worker INT);
INSERT INTO tasks VALUES ('0a1b2c3d', 'ready', 0), ('5e6f7a8b', 'running', 0), ('9c0d1e2f', 'running', 0);

A: UPDATE tasks SET worker = 1 WHERE uuid = '9c0d1e2f';
B: SELECT * FROM tasks WHERE state = 'ready' FOR UPDATE;
A: UPDATE tasks SET worker = 1 WHERE uuid = '0a1b2c3d';
