-- $1 a target, $2 where to stop counting. One row: its reactions, tombstones and keys.
SELECT count(*) FROM (
  SELECT FROM reaction_rows WHERE target = $1 AND choice >= 0
  UNION ALL
  SELECT FROM addition_keys WHERE target = $1
  LIMIT $2::integer
) AS members
