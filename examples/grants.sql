-- The least that deadlens needs. None of it reads a table of yours or changes anything.
-- Reading an error log needs no account at all.
CREATE USER 'deadlens'@'localhost' IDENTIFIED BY 'Choose-a-password-1';

-- Required: the latest deadlock and the deadlock counter.
GRANT PROCESS ON *.* TO 'deadlens'@'localhost';

-- Optional: table definitions, for column names and exact key values.
-- Name one database in place of *.* to limit it.
GRANT REFERENCES ON *.* TO 'deadlens'@'localhost';

-- Optional: each transaction's earlier statements. `deadlens waits` needs it on MySQL 8.0 and later.
GRANT SELECT ON performance_schema.* TO 'deadlens'@'localhost';
