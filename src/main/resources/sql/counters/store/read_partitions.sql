-- Says which database this is, and how far each partition's cache is behind it.
-- Rows: one for each partition, in order, with
--   the deployment
--   the instance, which changes with every restart, failover, copy and restore
--   the latest epoch, and whether it is live
--   whether a live gateway still holds changes that it acknowledged before that epoch
--   the first and the last id of its invalidations (repair_markers), or 0 and 0
--   whether a gateway of version 0.1 is alive
--   the id of the change of partitions that is under way, its old number, and whether it has switched
SELECT deployment.id,
  concat_ws('.', extract(epoch FROM pg_postmaster_start_time()),
    (SELECT oid FROM pg_database WHERE datname = current_database()), deployment.tableoid),
  epoch, live,
  EXISTS (
    SELECT FROM gateways
    WHERE kept > 0 AND stored_before < claimed_at AND seen_at > now() - interval '3 seconds'),
  coalesce((SELECT min(id) FROM repair_markers WHERE partition = partitions.id), 0),
  coalesce((SELECT max(id) FROM repair_markers WHERE partition = partitions.id), 0),
  EXISTS (SELECT FROM gateways WHERE events IS NULL AND seen_at > now() - interval '3 seconds'),
  repartitioning.id, old_count, switched
FROM partitions CROSS JOIN deployment LEFT JOIN repartitioning ON true
ORDER BY partitions.id
