-- The form of expire_holds.sql for Citus.
WITH clock AS MATERIALIZED (
  SELECT now() AS at -- the coordinator's time, as in every other statement
), due AS MATERIALIZED (
  SELECT position, found.*
  FROM (
    SELECT target, unnest(array_positions($1::text[], target)) AS position
    FROM count_rows WHERE target = ANY ($1::text[]) GROUP BY target
  ) AS wanted, LATERAL (
    SELECT target, counter, id, amount FROM reservations
    WHERE target = wanted.target AND counter = ($2::integer[])[position] AND state = 'held'
      AND expires_at <= (SELECT at FROM clock) AND target = ANY ($1::text[] COLLATE "POSIX")
    ORDER BY expires_at LIMIT $3::integer
  ) AS found
), expired AS (
  UPDATE reservations AS stored SET state = 'expired' FROM due
  WHERE (stored.target, stored.counter, stored.id) = (due.target, due.counter, due.id) AND stored.target = ANY ($1::text[] COLLATE "POSIX")
)
SELECT position, sum(amount)::bigint FROM due GROUP BY position
