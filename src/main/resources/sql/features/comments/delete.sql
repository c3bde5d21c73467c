-- Clears a comment's text and user, and lowers its thread's reply count. The target's count must be
-- locked. $1 target, $2 counter, $3 the comment, $4 the user who must be its author, or null.
-- Rows: the comment as it was, and whether this call deleted it; none if it is unknown.
WITH found AS MATERIALIZED (
  SELECT * FROM (SELECT * FROM comments WHERE id = $3 AND target = $1 OFFSET 0) AS named
  WHERE counter = $2
), deleted AS (
  UPDATE comments SET text = NULL, user_id = NULL, content_hash = NULL, edited_at = NULL
  WHERE target = $1 AND id = (SELECT id FROM found WHERE user_id = coalesce($4::text, user_id))
  RETURNING parent
), counted AS (
  UPDATE comments SET replies = replies - 1 WHERE target = $1 AND id = (SELECT parent FROM deleted)
)
SELECT id, parent, user_id, at, in_history, EXISTS (SELECT FROM deleted) AS deleted FROM found
