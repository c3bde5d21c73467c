-- Takes the oldest entries from the queue $1, until they name $2 users or targets. The queue must be
-- locked. One row: the types, with 0 for a user; the ids; and whether there may be more.
WITH oldest AS MATERIALIZED (
  SELECT id, sum(size) OVER (ORDER BY id) - size < $2::integer AS fits
  FROM (SELECT id, cardinality(ids) AS size FROM stale_entries WHERE queue = $1 ORDER BY id LIMIT 1000) AS sized
), taken AS (
  DELETE FROM stale_entries WHERE queue = $1 AND id = ANY (ARRAY(SELECT id FROM oldest WHERE fits))
  RETURNING types, ids
)
SELECT coalesce(array_agg(type), '{}'), coalesce(array_agg(id), '{}'),
  (SELECT count(*) = 1000 OR NOT bool_and(fits) FROM oldest) IS TRUE
FROM (SELECT DISTINCT coalesce(type, 0) AS type, id FROM taken, unnest(types, ids) AS entry (type, id)) AS named
