-- Deletes up to $1 each of the tombstones and keys below the purge floor. It waits for no lock, so it
-- cannot deadlock with a write.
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
)
SELECT $1::integer IN ((SELECT count(*) FROM tombstones), (SELECT count(*) FROM keys))
