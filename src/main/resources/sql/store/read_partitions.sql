-- Says which database this is, and how far each partition's cache is behind it.
-- Rows: one for each partition, in order, with
--   the deployment, and whether it was upgraded
--   the instance, which changes with every restart, failover, copy and restore
--   the live epoch, or 0
--   whether a live gateway still holds changes that it acknowledged before that epoch
--   the first and the last id of the repair markers, or 0 and 0
SELECT deployment.id, upgraded,
  concat_ws('.', extract(epoch FROM pg_postmaster_start_time()),
    (SELECT oid FROM pg_database WHERE datname = current_database()), deployment.tableoid),
  CASE WHEN live THEN epoch ELSE 0 END,
  EXISTS (
    SELECT FROM gateways
    WHERE kept > 0 AND stored_before < claimed_at AND seen_at > now() - interval '3 seconds'),
  coalesce((SELECT min(id) FROM repair_markers WHERE partition = partitions.id), 0),
  coalesce((SELECT max(id) FROM repair_markers WHERE partition = partitions.id), 0)
FROM partitions, deployment
ORDER BY partitions.id
