-- The form of purge.sql for Citus.
WITH kept AS MATERIALIZED (
  SELECT * FROM unnest($1::integer[], $2::integer[]) AS kept (counter, first_day)
), old AS MATERIALIZED (
  SELECT target, counter, day FROM daily_gains JOIN kept USING (counter) WHERE day >= 0 AND day < first_day
  LIMIT 2000
), deleted AS (
  DELETE FROM daily_gains AS stored USING old
  WHERE (stored.target, stored.counter, stored.day) = (old.target, old.counter, old.day)
  RETURNING 1
)
SELECT count(*) = 2000 FROM deleted
