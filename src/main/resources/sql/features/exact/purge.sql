-- Deletes up to $1 reservations that ended over 8 days ago. What buyers have bought is kept as sums, for
-- their caps. One row: whether there may be more.
WITH deleted AS (
  DELETE FROM reservations WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM reservations
    WHERE state IN ('confirmed', 'cancelled', 'expired') AND expires_at < now() - interval '8 days'
      AND amount > 0
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING target, counter, buyer, state, amount
), kept AS (
  INSERT INTO purchases AS stored (target, counter, buyer, amount)
  SELECT target, counter, buyer, least(sum(amount), 9007199254740991) FROM deleted
  WHERE state = 'confirmed' AND buyer IS NOT NULL
  GROUP BY target, counter, buyer ORDER BY target, counter, buyer
  ON CONFLICT (target, counter, buyer) DO UPDATE SET amount = least(stored.amount + excluded.amount, 9007199254740991)
)
SELECT count(*) = $1::integer FROM deleted
