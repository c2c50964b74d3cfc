-- pattern: upsert
-- story: B's upsert queues for A's new unique entry, and A's next upsert goes just before it.
-- schema: scenario
-- isolation: READ COMMITTED
-- also-fits: gap-insert

CREATE TABLE seen (id INT AUTO_INCREMENT PRIMARY KEY, device VARCHAR(10) NOT NULL, n INT, UNIQUE KEY (device));
INSERT INTO seen (device) VALUES ('a'), ('z');

A: INSERT INTO seen (device, n) VALUES ('m', 1) ON DUPLICATE KEY UPDATE n = n + 1;
B: INSERT INTO seen (device, n) VALUES ('m', 1) ON DUPLICATE KEY UPDATE n = n + 1;
A: INSERT INTO seen (device, n) VALUES ('k', 1) ON DUPLICATE KEY UPDATE n = n + 1;
