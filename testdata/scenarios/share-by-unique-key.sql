-- pattern: shared-upgrade
-- story: Both connections read a user by e-mail address and update it the same way.
-- schema: scenario
-- isolation: SERIALIZABLE

CREATE TABLE people (id INT PRIMARY KEY, email VARCHAR(40) NOT NULL, logins INT, UNIQUE KEY people_email (email));
INSERT INTO people VALUES (1, 'a@example.com', 0), (2, 'b@example.com', 0);

A: SELECT people.* FROM people WHERE people.email = 'a@example.com' LIMIT 1;
B: SELECT people.* FROM people WHERE people.email = 'a@example.com' LIMIT 1;
A: UPDATE people SET logins = 1 WHERE email = 'a@example.com';
B: UPDATE people SET logins = 1 WHERE email = 'a@example.com';
