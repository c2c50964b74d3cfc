-- pattern: fk-check-order
-- story: Deleting an agent sets a ticket's reference to NULL, and the ticket's holder then updates the agent.
-- schema: scenario

CREATE TABLE agent (id INT PRIMARY KEY, solved INT);
CREATE TABLE ticket (id INT PRIMARY KEY, agent_id INT, state INT, FOREIGN KEY (agent_id) REFERENCES agent (id) ON DELETE SET NULL);
INSERT INTO agent VALUES (1, 0), (2, 0);
INSERT INTO ticket VALUES (10, 1, 0), (11, 2, 0);

A: UPDATE ticket SET state = 1 WHERE id = 10;
B: DELETE FROM agent WHERE id = 1;
A: UPDATE agent SET solved = solved + 1 WHERE id = 1;
