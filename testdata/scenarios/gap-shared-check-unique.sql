-- pattern: gap-insert
-- story: Both connections check that their own name is free in a unique index, and insert it.
-- schema: scenario
-- isolation: SERIALIZABLE
-- also-fits: duplicate-key

CREATE TABLE signups (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(20) NOT NULL, plan VARCHAR(10), UNIQUE KEY (name));
INSERT INTO signups (name) VALUES ('abe'), ('zed');

A: SELECT 1 AS one FROM `signups` WHERE `signups`.`name` = 'kim' LIMIT 1;
B: SELECT 1 AS one FROM `signups` WHERE `signups`.`name` = 'lee' LIMIT 1;
A: INSERT INTO `signups` (`name`, `plan`) VALUES ('kim', 'free');
B: INSERT INTO `signups` (`name`, `plan`) VALUES ('lee', 'free');
