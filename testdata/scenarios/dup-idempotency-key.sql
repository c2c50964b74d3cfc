-- pattern: duplicate-key
-- story: One request stores its key and then charges; its retry charges first and then stores the same key.
-- schema: scenario
-- also-fits: table-order

CREATE TABLE requests (request_id BIGINT PRIMARY KEY, wallet_id INT);
CREATE TABLE purses (id INT PRIMARY KEY, cents INT);
INSERT INTO purses VALUES (8, 100);

A: insert into requests (wallet_id,request_id) values (8,900100);
B: update purses set cents=90 where id=8;
A: update purses set cents=90 where id=8;
B: insert into requests (wallet_id,request_id) values (8,900100);
