-- Inserts the idempotency keys that are absent. The others keep their delta, but are kept longer.
-- $1 targets, $2 counters, $3 users, $4 keys, $5 deltas, $6 times: distinct, in lock order.
-- Rows: those that were already there.
WITH claimed AS (
  INSERT INTO addition_keys AS stored (target, counter, user_id, key, delta, at)
  SELECT * FROM unnest(
    $1::text[], $2::integer[], $3::text[], $4::text[], $5::bigint[], $6::bigint[])
  ON CONFLICT (target, counter, user_id, key) DO UPDATE SET at = greatest(stored.at, excluded.at)
  RETURNING target, counter, user_id, key, delta, xmax <> 0 AS existed
)
SELECT target, counter, user_id, key, delta FROM claimed WHERE existed
