-- Deletes up to $1 each of the tombstones, keys, serial numbers and final dead letters below the
-- purge floor, and old gateways and jobs. It waits for no lock, so it cannot deadlock with a write.
-- A tombstone leaves a fingerprint in purged_removals, which imports check. Tombstones are skipped
-- while an import is between that check and its write. One row: whether there may be more.
WITH tombstones AS (
  DELETE FROM reaction_rows WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM reaction_rows WHERE choice = 0 AND version < (SELECT at FROM purge_floor)
      AND (SELECT pg_try_advisory_xact_lock(hashtext('tallygate tombstones')))
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING *
), remembered AS (
  INSERT INTO purged_removals AS stored (version, user_print, slot_print)
  SELECT version, fingerprint(user_id), fingerprint(group_id::text || ' ' || target) FROM tombstones
  ON CONFLICT (user_print, slot_print) DO UPDATE SET version = greatest(stored.version, excluded.version)
), keys AS (
  DELETE FROM addition_keys WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM addition_keys WHERE at < (SELECT at FROM purge_floor)
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
), serials AS (
  DELETE FROM addition_serials WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM addition_serials WHERE at < (SELECT at FROM purge_floor)
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
), final_dead_letters AS (
  DELETE FROM dead_letters WHERE id = ANY (ARRAY(
    SELECT id FROM dead_letters WHERE final_at < (SELECT at FROM purge_floor)
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
), dead_gateways AS (
  DELETE FROM gateways WHERE id = ANY (ARRAY(
    SELECT id FROM gateways WHERE seen_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED))
), old_jobs AS (
  DELETE FROM jobs WHERE id = ANY (ARRAY(
    SELECT id FROM jobs WHERE ended_at < now() - interval '30 days' FOR UPDATE SKIP LOCKED))
)
SELECT $1::integer IN (
  (SELECT count(*) FROM tombstones), (SELECT count(*) FROM keys), (SELECT count(*) FROM serials),
  (SELECT count(*) FROM final_dead_letters))
