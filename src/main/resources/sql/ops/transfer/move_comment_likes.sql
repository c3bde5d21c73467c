-- Reactions and counts of the type `comment` name a comment by the id that it had in its file. This
-- moves the staged ones to the id that it has now. If this import has comments, only those are meant.
CREATE TEMPORARY TABLE comment_counters AS SELECT id FROM tallygate.counters WHERE type = 'comment';

CREATE TEMPORARY TABLE moved_comments AS
SELECT imported_id, min(id)::text COLLATE "C" AS id, count(*) > 1 AS is_ambiguous
FROM tallygate.comments
WHERE EXISTS (SELECT FROM comment_counters)
  AND imported_id IN (
    SELECT target FROM read_reactions WHERE counter IN (SELECT id FROM comment_counters) AND NOT is_own
    UNION
    SELECT target FROM read_counts WHERE counter IN (SELECT id FROM comment_counters))
  AND (NOT EXISTS (SELECT FROM comment_ids) OR (SELECT true FROM comment_ids WHERE id = comments.id LIMIT 1))
GROUP BY imported_id
HAVING bool_or(id::text <> imported_id);

ANALYZE moved_comments;

UPDATE read_reactions SET target = moved.id FROM moved_comments AS moved
WHERE EXISTS (SELECT FROM moved_comments)
  AND target = imported_id AND counter IN (SELECT id FROM comment_counters) AND NOT is_own;

UPDATE read_counts SET target = moved.id FROM moved_comments AS moved
WHERE target = imported_id AND counter IN (SELECT id FROM comment_counters);
