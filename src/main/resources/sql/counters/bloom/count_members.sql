-- $1 targets, $2 the number at which to stop counting each.
-- Rows: for each target in order, how many reactions, tombstones and idempotency keys it has.
SELECT (
  SELECT count(*)::integer FROM (
    SELECT FROM reaction_rows WHERE target = wanted.target AND choice >= 0
    UNION ALL
    SELECT FROM addition_keys WHERE target = wanted.target
    LIMIT wanted.most
  ) AS members
)
FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, most, position)
ORDER BY position
