-- Makes $2 the live epoch of partition $1, if it is later than the last. The epochs must be locked.
-- A new epoch starts with an empty cache, so the invalidations (repair_markers) are deleted.
-- $3 the number of partitions that the caller knows.
-- Rows: whether $2 is now live, and the latest epoch; or none if that number is out of date, or changing.
WITH caller AS (
  SELECT (SELECT count(*) FROM partitions) = $3::integer
    AND NOT EXISTS (SELECT FROM repartitioning WHERE NOT switched) AS is_current
), claimed AS (
  UPDATE partitions SET epoch = $2, live = true, claimed_at = clock_timestamp()
  WHERE id = $1 AND epoch < $2 AND (SELECT is_current FROM caller) RETURNING id
), cleared AS (
  DELETE FROM repair_markers WHERE partition = (SELECT id FROM claimed)
)
SELECT EXISTS (SELECT FROM claimed) OR (epoch = $2 AND live), greatest(epoch, $2)
FROM partitions, caller
WHERE id = $1 AND is_current
