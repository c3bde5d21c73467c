-- The form of purge.sql for Citus. It cannot skip locked rows on workers, so one gateway purges at a time,
-- and a row is checked again as it is deleted.
WITH floor AS MATERIALIZED (
  SELECT CASE WHEN pg_try_advisory_xact_lock(hashtext('tallygate purge')) THEN at END AS at,
    pg_try_advisory_xact_lock(hashtext('tallygate tombstones')) AS takes_tombstones
  FROM purge_floor
), old_tombstones AS MATERIALIZED (
  SELECT user_id, target, group_id, version FROM reaction_rows
  WHERE choice = 0 AND version < (SELECT at FROM floor WHERE takes_tombstones) LIMIT $1::integer
), tombstones AS (
  DELETE FROM reaction_rows AS stored USING old_tombstones AS old
  WHERE (stored.user_id, stored.target, stored.group_id, stored.version) = (old.user_id, old.target, old.group_id, old.version)
  RETURNING old.*
), remembered AS (
  INSERT INTO purged_removals AS stored (version, user_print, slot_print)
  SELECT version, fingerprint(user_id), fingerprint(group_id::text || ' ' || target) FROM tombstones
  ON CONFLICT (user_print, slot_print) DO UPDATE SET version = greatest(stored.version, excluded.version)
), old_keys AS MATERIALIZED (
  SELECT target, counter, user_id, key, at FROM addition_keys WHERE at < (SELECT at FROM floor) LIMIT $1::integer
), keys AS (
  DELETE FROM addition_keys AS stored USING old_keys AS old
  WHERE (stored.target, stored.counter, stored.user_id, stored.key, stored.at) = (old.target, old.counter, old.user_id, old.key, old.at)
  RETURNING 1
)
SELECT $1::integer IN ((SELECT count(*) FROM tombstones), (SELECT count(*) FROM keys))
