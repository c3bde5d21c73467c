-- Reactions and counts of the type `comment` name a comment by the id that it had in its file. This
-- moves the staged ones to the id that it has now. This import's own comments come before earlier ones.
CREATE TEMPORARY TABLE comment_counters AS SELECT id FROM tallygate.counters WHERE type = 'comment';

CREATE TEMPORARY TABLE liked_ids AS
SELECT target FROM read_reactions
WHERE EXISTS (SELECT FROM comment_counters) AND counter IN (SELECT id FROM comment_counters) AND NOT is_own
UNION
SELECT target FROM read_counts WHERE counter IN (SELECT id FROM comment_counters);

ANALYZE liked_ids;

CREATE TEMPORARY TABLE liked_comments AS
SELECT id, imported_id FROM tallygate.comments WHERE imported_id IN (SELECT target FROM liked_ids);

CREATE TEMPORARY TABLE moved_comments AS
SELECT imported_id, min(id)::text COLLATE "C" AS id, count(*) > 1 AS is_ambiguous
FROM (
  SELECT id, imported_id, rank() OVER (PARTITION BY imported_id ORDER BY line IS NULL) AS preference
  FROM liked_comments LEFT JOIN (SELECT id, min(line) AS line FROM comment_ids GROUP BY id) AS own USING (id)
) AS candidates
WHERE preference = 1
GROUP BY imported_id
HAVING bool_or(id::text <> imported_id);

ANALYZE moved_comments;

UPDATE read_reactions SET target = moved.id FROM moved_comments AS moved
WHERE EXISTS (SELECT FROM moved_comments)
  AND target = imported_id AND counter IN (SELECT id FROM comment_counters) AND NOT is_own;

UPDATE read_counts SET target = moved.id FROM moved_comments AS moved
WHERE target = imported_id AND counter IN (SELECT id FROM comment_counters);
