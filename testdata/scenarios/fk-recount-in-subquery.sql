-- pattern: fk-parent-upgrade
-- story: Both connections add a like, and then recount the likes of its photo in a subquery.
-- schema: scenario
-- also-fits: shared-upgrade, source-read

CREATE TABLE photo (id INT PRIMARY KEY, likes INT);
CREATE TABLE photo_like (photo_id INT, person INT, PRIMARY KEY (photo_id, person), FOREIGN KEY (photo_id) REFERENCES photo (id));
INSERT INTO photo VALUES (640, 0);

A: INSERT INTO photo_like VALUES (640, 1);
B: INSERT INTO photo_like VALUES (640, 2);
A: UPDATE photo SET likes = (SELECT COUNT(*) FROM photo_like WHERE photo_id = 640) WHERE id = 640;
B: UPDATE photo SET likes = (SELECT COUNT(*) FROM photo_like WHERE photo_id = 640) WHERE id = 640;
