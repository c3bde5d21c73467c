-- The form of purge.sql for Citus.
WITH old AS MATERIALIZED (
  SELECT target, counter, hour FROM hourly_gains
  WHERE counter = ANY (ARRAY(SELECT id FROM counters)) AND hour >= 0
    AND hour < floor(extract(epoch FROM now()) / 3600)::integer - 168
  LIMIT $1::integer
), deleted AS (
  DELETE FROM hourly_gains AS stored USING old
  WHERE (stored.target, stored.counter, stored.hour) = (old.target, old.counter, old.hour)
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
