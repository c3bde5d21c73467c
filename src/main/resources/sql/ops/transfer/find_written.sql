-- $1 targets, $2 counters, both locked. Rows: the positions, from 1, of those ever written.
SELECT position::integer
FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position),
LATERAL (
  SELECT FROM count_rows WHERE target = wanted.target AND counter = wanted.counter AND writes > 0 OFFSET 0
) AS found
