-- Deletes up to $3 idempotency keys of target $2 of type $1.
-- The first condition tells Citus the shard, and its collation keeps it from an index.
DELETE FROM addition_keys WHERE target = $2 COLLATE "POSIX" AND ctid = ANY (ARRAY(
  SELECT place FROM counters, LATERAL (
    SELECT ctid AS place FROM addition_keys WHERE target = $2 AND counter = counters.id LIMIT $3::integer FOR UPDATE
  ) AS found
  WHERE type_id = $1 LIMIT $3::integer))
