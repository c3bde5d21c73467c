-- Adds a comment, and raises its thread's reply count. The target's count must be locked.
-- $1 target, $2 counter, $3 user, $4 text, $5 the comment that it replies to, or 0;
-- $6 the hash of its idempotency key and $7 the hash of its content, both null without a key.
-- Rows: the new comment, or the earlier one with this key; none if $5 is not a listed comment.
WITH earlier AS MATERIALIZED (
  SELECT * FROM comments WHERE key_hash = $6 AND target = $1
), thread AS (
  SELECT 0 AS id WHERE $5::bigint = 0
  UNION ALL
  SELECT CASE parent WHEN 0 THEN id ELSE parent END
  FROM (SELECT * FROM comments WHERE id = $5::bigint AND target = $1 OFFSET 0) AS answered
  WHERE counter = $2 AND listed
), kept AS MATERIALIZED (
  SELECT count(*) > 0 AS in_history FROM gateways WHERE $2 = ANY (history) AND seen_at > now() - interval '10 minutes'
), added AS (
  INSERT INTO comments (target, counter, user_id, text, parent, key_hash, content_hash, in_history)
  SELECT $1, $2, $3, $4, id, $6, $7, in_history
  FROM thread, kept WHERE NOT EXISTS (SELECT FROM earlier)
  RETURNING *
), counted AS (
  UPDATE comments SET replies = replies + 1 WHERE target = $1 AND id = (SELECT parent FROM added)
)
SELECT id, user_id, text, parent, at, replies, edited_at, true AS added, false AS differs FROM added
UNION ALL
SELECT id, user_id, text, parent, at, replies, edited_at, false, coalesce(content_hash <> $7, false) FROM earlier
