-- pattern: fk-parent-upgrade
-- story: Children reference a unique code; both writers then change that code by primary key, so one waits for the entry and one for the row.
-- schema: scenario
-- pattern mysql-9.6.0: fk-check-order
-- also-fits: shared-upgrade, index-order

CREATE TABLE regions (id INT PRIMARY KEY, code CHAR(2) NOT NULL UNIQUE);
CREATE TABLE shops (id INT AUTO_INCREMENT PRIMARY KEY, code CHAR(2), FOREIGN KEY (code) REFERENCES regions (code) ON UPDATE CASCADE);
INSERT INTO regions VALUES (31, 'nw'), (32, 'se');

A: INSERT INTO shops (code) VALUES ('nw');
B: INSERT INTO shops (code) VALUES ('nw');
A: UPDATE regions SET code = 'n1' WHERE id = 31;
B: UPDATE regions SET code = 'n2' WHERE id = 31;
