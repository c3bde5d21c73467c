-- Deletes the invalidations (repair_markers) of partition $1 with the ids $2, once they are applied.
-- Locked rows are skipped, because another transaction is already deleting them.
DELETE FROM repair_markers
WHERE partition = $1 AND id = ANY (ARRAY(
  SELECT id FROM repair_markers
  WHERE partition = $1 AND id = ANY ($2::bigint[])
  FOR UPDATE SKIP LOCKED))
