-- $1 partition, $2 epoch, $3 the most markers.
-- Rows: none unless that is the partition's live epoch; else its oldest markers, or one of nulls.
SELECT marker.id, marker.type, marker.target, marker.members, marker.shard
FROM partitions
LEFT JOIN LATERAL (
  SELECT * FROM repair_markers WHERE partition = partitions.id ORDER BY id LIMIT $3::integer
) AS marker ON true
WHERE partitions.id = $1 AND epoch = $2 AND live
