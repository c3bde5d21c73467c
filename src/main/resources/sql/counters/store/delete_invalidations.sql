-- $1 partition, $2 the ids of markers that the cache has acted on.
-- Markers that are locked are already being deleted.
DELETE FROM repair_markers
WHERE partition = $1 AND id = ANY (ARRAY(
  SELECT id FROM repair_markers
  WHERE partition = $1 AND id = ANY ($2::bigint[])
  FOR UPDATE SKIP LOCKED))
