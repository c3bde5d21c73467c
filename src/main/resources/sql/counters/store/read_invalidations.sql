-- Rows: the oldest $3 invalidations (repair_markers) of partition $1, or one row of nulls if it has
-- none. There are no rows unless $2 is its live epoch.
SELECT pending.id, pending.type, pending.target, pending.members, pending.shard
FROM partitions
LEFT JOIN LATERAL (
  SELECT * FROM repair_markers WHERE partition = partitions.id ORDER BY id LIMIT $3::integer
) AS pending ON true
WHERE partitions.id = $1 AND epoch = $2 AND live
