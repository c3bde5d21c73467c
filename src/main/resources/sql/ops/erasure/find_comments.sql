-- $1 a user, $2 the erasure's time, $3 the row limit.
-- Rows: the user's comments: type, target, counter, id.
-- The lock waits for a merge that is moving comments between the shards of Citus.
WITH locked AS MATERIALIZED (
  SELECT pg_advisory_xact_lock(hashtext('tallygate comment moves')) IS NOT NULL AS held
)
SELECT (SELECT type_id FROM counters WHERE counters.id = counter), target, counter, id
FROM comments
WHERE user_id = $1 AND at <= timestamptz 'epoch' + $2::bigint * interval '1 microsecond' AND (SELECT held FROM locked)
LIMIT $3::integer
