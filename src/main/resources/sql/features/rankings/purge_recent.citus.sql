-- The form of purge_recent.sql for Citus.
WITH old AS MATERIALIZED (
  SELECT target, counter, period FROM recent_gains
  WHERE counter = ANY (ARRAY(SELECT id FROM counters)) AND period < floor(extract(epoch FROM now()) / 300)::integer - 144
  LIMIT $1::integer
), deleted AS (
  DELETE FROM recent_gains AS stored USING old
  WHERE (stored.target, stored.counter, stored.period) = (old.target, old.counter, old.period)
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
