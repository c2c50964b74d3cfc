-- pattern: unindexed-scan
-- story: Each connection inserts a row and then counts by an unindexed column in share mode.
-- schema: scenario

CREATE TABLE votes (id BIGINT AUTO_INCREMENT PRIMARY KEY, voter VARCHAR(10));
INSERT INTO votes (voter) VALUES ('old');

A: INSERT INTO votes (voter) VALUES ('ann');
B: INSERT INTO votes (voter) VALUES ('bob');
A: SELECT COUNT(*) FROM votes WHERE voter = 'ann' LOCK IN SHARE MODE;
B: SELECT COUNT(*) FROM votes WHERE voter = 'bob' LOCK IN SHARE MODE;
