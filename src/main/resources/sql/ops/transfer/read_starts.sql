-- $1 targets, $2 counters. Rows: the position, from 1, and the values of each that was imported.
SELECT position::integer, start, listed
FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position),
LATERAL (
  SELECT * FROM imported_counts WHERE target = wanted.target AND counter = wanted.counter OFFSET 0
) AS found
