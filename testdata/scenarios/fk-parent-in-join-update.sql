-- pattern: fk-parent-upgrade
-- story: Both connections add a payment and then update its loan through a join.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE loans (id INT PRIMARY KEY, plan INT, owed INT);
CREATE TABLE plans (id INT PRIMARY KEY, fee INT);
CREATE TABLE payments (id INT AUTO_INCREMENT PRIMARY KEY, loan INT, FOREIGN KEY (loan) REFERENCES loans (id));
INSERT INTO plans VALUES (1, 5);
INSERT INTO loans VALUES (300, 1, 100);

A: INSERT INTO payments (loan) VALUES (300);
B: INSERT INTO payments (loan) VALUES (300);
A: UPDATE loans l JOIN plans p ON p.id = l.plan SET l.owed = l.owed - p.fee WHERE l.id = 300;
B: UPDATE loans l JOIN plans p ON p.id = l.plan SET l.owed = l.owed - p.fee WHERE l.id = 300;
