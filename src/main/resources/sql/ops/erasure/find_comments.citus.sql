-- The form of find_comments.sql for Citus. It waits for a merge that is moving comments between shards.
WITH locked AS MATERIALIZED (
  SELECT pg_advisory_xact_lock(hashtext('tallygate comment moves')) IS NOT NULL AS held
)
SELECT (SELECT type_id FROM counters WHERE counters.id = counter), target, counter, id
FROM comments
WHERE user_id = $1 AND at <= timestamptz 'epoch' + $2::bigint * interval '1 microsecond' AND (SELECT held FROM locked)
LIMIT $3::integer
