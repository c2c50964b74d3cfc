-- pattern: duplicate-key
-- story: Each connection frees one unique name and then takes the one that the other freed.
-- schema: scenario

CREATE TABLE handles (id INT PRIMARY KEY, handle VARCHAR(20) NOT NULL UNIQUE);
INSERT INTO handles VALUES (1, 'fox'), (2, 'owl'), (3, 'yak');

A: UPDATE handles SET handle = 'a-spare' WHERE id = 1;
B: UPDATE handles SET handle = 'z-spare' WHERE id = 2;
A: UPDATE IGNORE handles SET handle = 'owl' WHERE id = 1;
B: UPDATE IGNORE handles SET handle = 'fox' WHERE id = 2;
