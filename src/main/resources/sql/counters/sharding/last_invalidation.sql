-- One row: the highest id, up to $2, among the invalidations (repair_markers) that the cache of
-- partition $1 has yet to apply. It is 0 if there are none, or if the epoch is not live.
SELECT coalesce((
  SELECT max(id) FROM repair_markers
  WHERE partition = $1 AND id <= $2 AND (SELECT live FROM partitions WHERE id = $1)), 0)
