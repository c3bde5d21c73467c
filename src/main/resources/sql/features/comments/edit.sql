-- Gives a comment a new text, if the user is its author. The target's count must be locked.
-- $1 target, $2 counter, $3 the comment, $4 the user, $5 the text.
-- Rows: the comment as it is afterwards; none if it is unknown or deleted.
WITH clock AS MATERIALIZED (
  SELECT clock_timestamp() AS at
), found AS MATERIALIZED (
  SELECT * FROM (SELECT * FROM comments WHERE id = $3 AND target = $1 OFFSET 0) AS named
  WHERE counter = $2 AND text IS NOT NULL
), edited AS (
  UPDATE comments SET text = $5, edited_at = (SELECT at FROM clock)
  WHERE target = $1 AND id = (SELECT id FROM found WHERE user_id = $4 AND text <> $5)
  RETURNING *
)
SELECT id, user_id, text, parent, at, replies, edited_at FROM edited
UNION ALL
SELECT id, user_id, text, parent, at, replies, edited_at FROM found WHERE NOT EXISTS (SELECT FROM edited)
