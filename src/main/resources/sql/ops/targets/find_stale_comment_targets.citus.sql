-- The form of find_stale_comment_targets.sql for Citus. The order makes a worker use the index of such
-- comments, which it takes to be nearly all.
WITH liked AS MATERIALIZED (
  SELECT counter, type FROM derivations WHERE kind = 'likes'
)
SELECT type, id::text, coalesce(user_id, '') FROM liked JOIN comments USING (counter)
WHERE target_live IS DISTINCT FROM (user_id IS NOT NULL)
ORDER BY comments.counter LIMIT $1::integer
