-- pattern: index-order
-- story: One connection holds a row by primary key and deletes it while another reaches it by a unique text key.
-- schema: scenario
-- isolation: READ COMMITTED

CREATE TABLE api_keys (tenant INT, id INT, secret CHAR(8) NOT NULL, uses INT, PRIMARY KEY (tenant, id), UNIQUE KEY (secret));
INSERT INTO api_keys VALUES (1, 1, 'k3j4h5g6', 0), (1, 2, 'p0o9i8u7', 0);

A: select k1_0.id from api_keys k1_0 where (k1_0.tenant,k1_0.id) in ((1,1)) for update;
B: update api_keys set uses=uses+1 where secret='k3j4h5g6';
A: delete from api_keys where tenant=1 and id=1;
