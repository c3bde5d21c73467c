-- The form of read_carts.sql for Citus.
WITH lines AS MATERIALIZED (
  SELECT id, state, expires_at, ttl_seconds, buyer, now(), line.*
  FROM carts, unnest(counters, targets, amounts) WITH ORDINALITY AS line (counter, target, amount, position)
  WHERE id = ANY ($1::text[])
), deleted AS MATERIALIZED (
  SELECT target, type AS type_id, true AS deleted FROM target_rows
  WHERE target = ANY (ARRAY(SELECT target FROM lines)) AND access % 4 = 3
)
SELECT lines.id, state, expires_at, ttl_seconds, buyer, now, counter, target, amount, type_id, type, name,
  coalesce(deleted, false) AS deleted
FROM lines JOIN counters ON counters.id = counter LEFT JOIN deleted USING (target, type_id)
ORDER BY position
