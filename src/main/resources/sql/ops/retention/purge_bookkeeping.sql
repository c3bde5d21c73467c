-- Deletes up to $1 each of the serial numbers and final dead letters below the purge floor, and old
-- gateways and jobs. It waits for no lock, so it cannot deadlock with a write.
-- One row: whether there may be more.
WITH serials AS (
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
SELECT $1::integer IN ((SELECT count(*) FROM serials), (SELECT count(*) FROM final_dead_letters))
