-- Rows: up to $1 comments whose own targets are behind them: that target's type and id, and the
-- comment's author, or the empty text if it is deleted.
SELECT type, found.id::text, coalesce(found.user_id, '')
FROM derivations, LATERAL (
  SELECT id, user_id FROM comments
  WHERE counter = derivations.counter AND target_live IS DISTINCT FROM (user_id IS NOT NULL)
  LIMIT $1::integer
) AS found
WHERE kind = 'likes' LIMIT $1::integer
