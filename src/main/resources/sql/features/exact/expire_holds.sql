-- Ends holds that have run out, up to $3 for each count. The counts must be locked.
-- $1 targets, $2 counters. Rows: what each count gets back, by its position from 1.
WITH lapsed AS MATERIALIZED (
  SELECT position, place, amount
  FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position),
  LATERAL (
    SELECT ctid AS place, amount FROM reservations
    WHERE target = wanted.target AND counter = wanted.counter AND state = 'held' AND expires_at <= now()
    ORDER BY expires_at LIMIT $3::integer
  ) AS found
), expired AS (
  UPDATE reservations SET state = 'expired' WHERE ctid = ANY (ARRAY(SELECT place FROM lapsed))
)
SELECT position::integer, sum(amount)::bigint FROM lapsed GROUP BY position
