-- Replaces the closed partitions with the new ones. The epochs must be locked.
-- $1 the old partitions' epochs from before their streams were found empty. Nothing is done if those
-- have changed: either another gateway has switched, or one of version 0.1 has opened a partition again.
-- The new epochs start above all the old ones, so an epoch never stands for both an old and a new cache.
-- Rows: the new number, if it switched.
WITH done AS (
  UPDATE repartitioning SET switched = true
  WHERE NOT switched AND ARRAY(SELECT epoch FROM partitions ORDER BY id) = $1::bigint[]
    AND NOT EXISTS (SELECT FROM gateways WHERE events IS NULL AND seen_at > now() - interval '1 minute')
  RETURNING new_count
), removed AS (
  DELETE FROM partitions WHERE id >= (SELECT new_count FROM done)
), created AS (
  INSERT INTO partitions (id, epoch)
  SELECT generate_series(0, new_count - 1),
    greatest((extract(epoch FROM now()) * 1000000)::bigint, (SELECT max(epoch) + 1 FROM partitions))
  FROM done
  ON CONFLICT (id) DO UPDATE SET epoch = excluded.epoch, live = false
), cleared AS (
  DELETE FROM repair_markers WHERE EXISTS (SELECT FROM done)
)
SELECT new_count FROM done
