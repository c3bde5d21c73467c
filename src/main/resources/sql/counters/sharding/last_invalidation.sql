-- $1 a partition, $2 a marker's id.
-- One row: the last marker up to that one which its live cache has yet to act on, or 0.
SELECT coalesce((
  SELECT max(id) FROM repair_markers
  WHERE partition = $1 AND id <= $2 AND (SELECT live FROM partitions WHERE id = $1)), 0)
