-- Gives up to $3 of user $1's comments to user $2.
-- The lock waits for a merge that is moving comments between the shards of Citus.
WITH locked AS MATERIALIZED (
  SELECT pg_advisory_xact_lock(hashtext('tallygate comment moves')) IS NOT NULL AS held
), page AS MATERIALIZED (
  SELECT id FROM comments WHERE user_id = $1 AND (SELECT held FROM locked) LIMIT $3::integer
)
UPDATE comments SET user_id = $2, target_live = NULL WHERE user_id = $1 AND id = ANY (ARRAY(SELECT id FROM page))
