-- Citus only. Rows: each worker that has shards: its group, its host and its port.
SELECT groupid, nodename, nodeport FROM pg_dist_node
WHERE noderole = 'primary' AND groupid <> 0 AND groupid IN (
  SELECT groupid FROM pg_dist_placement JOIN pg_dist_shard USING (shardid) WHERE logicalrelid = 'tallygate.count_rows'::regclass)
ORDER BY groupid
