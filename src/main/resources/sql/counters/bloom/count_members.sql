-- One row: how many reactions, tombstones and idempotency keys target $1 has, counting up to $2.
SELECT count(*) FROM (
  SELECT FROM reaction_rows WHERE target = $1 AND choice >= 0
  UNION ALL
  SELECT FROM addition_keys WHERE target = $1
  LIMIT $2::integer
) AS members
