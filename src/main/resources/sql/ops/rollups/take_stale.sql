-- Takes the oldest entries from the queue, until they name $1 users or targets. The rollups must be
-- locked. One row: the users, with the present owners of the targets; and whether there may be more.
WITH oldest AS MATERIALIZED (
  SELECT id, sum(size) OVER (ORDER BY id) - size < $1::integer AS fits
  FROM (SELECT id, cardinality(ids) AS size FROM stale_rollups ORDER BY id LIMIT 1000) AS sized
), taken AS (
  DELETE FROM stale_rollups WHERE id = ANY (ARRAY(SELECT id FROM oldest WHERE fits)) RETURNING types, ids
), named AS (
  SELECT DISTINCT type, id COLLATE "C" AS id FROM taken, unnest(types, ids) AS entry (type, id)
), users AS (
  SELECT DISTINCT CASE WHEN type IS NULL OR type IN (SELECT type FROM rollups) THEN id
    ELSE (SELECT owner FROM target_rows WHERE target = named.id AND type = named.type) END AS id
  FROM named
)
SELECT ARRAY(SELECT id FROM users WHERE id IS NOT NULL),
  (SELECT count(*) = 1000 OR NOT bool_and(fits) FROM oldest) IS TRUE
