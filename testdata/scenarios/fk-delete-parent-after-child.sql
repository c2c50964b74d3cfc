-- pattern: fk-parent-upgrade
-- story: Both connections add a note to a draft, and both then delete the draft.
-- schema: scenario
-- also-fits: shared-upgrade

CREATE TABLE drafts (id BINARY(4) PRIMARY KEY);
CREATE TABLE notes (id INT AUTO_INCREMENT PRIMARY KEY, draft BINARY(4), FOREIGN KEY (draft) REFERENCES drafts (id) ON DELETE CASCADE);
INSERT INTO drafts VALUES (0xCAFE0001);

A: INSERT INTO notes (draft) VALUES (0xCAFE0001);
B: INSERT INTO notes (draft) VALUES (UNHEX('CAFE0001'));
A: DELETE FROM drafts WHERE id = 0xCAFE0001;
B: DELETE FROM drafts WHERE id = UNHEX('CAFE0001');
