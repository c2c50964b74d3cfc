-- Hand-written DDL. Every server can run it.
create table authors (
  id serial,
  mail varchar(80) character set latin1 not null unique,
  bio text collate latin2_bin,
  kind enum('staff', 'it''s, odd)') default 'staff' comment 'key, (unique)',
  key (bio(10)), key (bio(20), kind)
) default charset = ascii;

CREATE TABLE posts (
  id INT(11) UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  author BIGINT UNSIGNED,
  editor BIGINT UNSIGNED,
  price NUMERIC(10, 2) DEFAULT -1.5,
  twice INT AS (price * 2) VIRTUAL,
  thrice INT GENERATED ALWAYS AS (price * 3) STORED,
  at TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  title CHARACTER VARYING(30),
  raw CHAR(4) CHARACTER SET binary,
  FOREIGN KEY (author) REFERENCES authors (id) ON DELETE SET NULL ON UPDATE RESTRICT,
  CONSTRAINT by_editor FOREIGN KEY (editor) REFERENCES authors (id) ON UPDATE CASCADE,
  CHECK (price <> 0),
  FULLTEXT (title)
) ENGINE InnoDB
  CHARSET utf8mb4;

CREATE TABLE scratch (a INT NOT NULL, b INT, c CHAR(3), d INT, UNIQUE (b), INDEX (c, d)) CHARSET ascii;
CREATE TABLE copied LIKE scratch;
CREATE TABLE IF NOT EXISTS scratch (other INT);
ALTER TABLE scratch ADD CONSTRAINT only_a UNIQUE (a), DROP COLUMN c, ADD e DOUBLE PRECISION FIRST;
ALTER TABLE scratch CHANGE b post INT UNSIGNED NOT NULL AFTER d, MODIFY COLUMN d SMALLINT;
ALTER TABLE scratch ADD FOREIGN KEY (post) REFERENCES posts (id) ON DELETE CASCADE;
ALTER TABLE scratch ADD (f BOOL, g CHAR), RENAME INDEX c TO only_d;
ALTER TABLE scratch RENAME TO tags;
CREATE INDEX by_author ON posts (author, at DESC);
CREATE UNIQUE INDEX short ON posts (title(5));
CREATE INDEX dropped ON posts (price);
DROP INDEX dropped ON posts;
ALTER TABLE posts DROP FOREIGN KEY by_editor;
ALTER TABLE copied ADD PRIMARY KEY (d, c(2)), DROP INDEX b, CONVERT TO CHARACTER SET latin1;
RENAME TABLE authors TO people;

CREATE TABLE gone (id BIGINT UNSIGNED, FOREIGN KEY (id) REFERENCES people (id));
DROP TABLE gone;
