-- $1 targets, $2 counters, $3 the most rows for each pair.
-- Rows: the keys that were used, by the pair's position from 1.
SELECT position::integer, found.counter, user_id, key, delta
FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position),
LATERAL (
  SELECT * FROM addition_keys WHERE target = wanted.target AND counter = wanted.counter
  LIMIT $3::integer
) AS found
