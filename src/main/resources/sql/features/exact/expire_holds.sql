-- Marks up to $3 holds of each count as expired. The counts must be locked.
-- $1 targets, $2 counters. Rows: a count's position in the arrays, from 1, and the amount released.
WITH due AS MATERIALIZED (
  SELECT position, place, amount
  FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position),
  LATERAL (
    SELECT ctid AS place, amount FROM reservations
    WHERE target = wanted.target AND counter = wanted.counter AND state = 'held' AND expires_at <= now()
    ORDER BY expires_at LIMIT $3::integer
  ) AS found
), expired AS (
  UPDATE reservations SET state = 'expired' WHERE ctid = ANY (ARRAY(SELECT place FROM due))
)
SELECT position::integer, sum(amount)::bigint FROM due GROUP BY position
