-- pattern: fk-parent-upgrade
-- story: Both connections add a reading and then upsert its sensor.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE sensors (site INT, name VARCHAR(20), readings INT NOT NULL, PRIMARY KEY (site, name));
CREATE TABLE readings (id INT AUTO_INCREMENT PRIMARY KEY, site INT, name VARCHAR(20), value DOUBLE, CONSTRAINT of_sensor FOREIGN KEY (site, name) REFERENCES sensors (site, name));
INSERT INTO sensors VALUES (4, 'roof', 0);

A: INSERT INTO readings (site, name, value) VALUES (4, 'roof', 1.5), (4, 'roof', 1.6);
B: INSERT INTO readings (site, name, value) VALUES (4, 'roof', 2.5);
A: INSERT INTO sensors VALUES (4, 'roof', 2) ON DUPLICATE KEY UPDATE readings = readings + 2;
B: INSERT INTO sensors VALUES (4, 'roof', 1) ON DUPLICATE KEY UPDATE readings = readings + 1;
