-- The form of purge.sql for Citus. It cannot skip locked rows on workers, so one gateway purges at a time.
WITH locked AS MATERIALIZED (
  SELECT pg_try_advisory_xact_lock(hashtext('tallygate purge of reservations')) AS held
), old AS MATERIALIZED (
  SELECT target, counter, id FROM reservations
  WHERE state IN ('confirmed', 'cancelled', 'expired') AND expires_at < now() - interval '8 days' AND amount > 0
    AND (SELECT held FROM locked)
  LIMIT $1::integer
), deleted AS (
  DELETE FROM reservations AS stored USING old
  WHERE (stored.target, stored.counter, stored.id) = (old.target, old.counter, old.id) AND state <> 'held'
  RETURNING stored.target, stored.counter, buyer, state, amount
), kept AS (
  INSERT INTO purchases AS stored (target, counter, buyer, amount)
  SELECT target, counter, buyer, least(sum(amount), 9007199254740991) FROM deleted
  WHERE state = 'confirmed' AND buyer IS NOT NULL
  GROUP BY target, counter, buyer
  ON CONFLICT (target, counter, buyer) DO UPDATE SET amount = least(stored.amount + excluded.amount, 9007199254740991)
)
SELECT count(*) = $1::integer FROM deleted
