-- The form of find_stale_comment_targets.sql for Citus.
WITH liked AS MATERIALIZED (
  SELECT counter, type FROM derivations WHERE kind = 'likes'
)
SELECT type, id::text, coalesce(user_id, '') FROM liked JOIN comments USING (counter)
WHERE target_live IS DISTINCT FROM (user_id IS NOT NULL)
LIMIT $1::integer
