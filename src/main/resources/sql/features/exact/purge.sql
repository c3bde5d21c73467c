-- Deletes up to $1 reservations that ended over 8 days ago. One row: whether there may be more.
WITH deleted AS (
  DELETE FROM reservations WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM reservations
    WHERE state IN ('confirmed', 'cancelled', 'expired') AND expires_at < now() - interval '8 days'
      AND amount > 0
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
