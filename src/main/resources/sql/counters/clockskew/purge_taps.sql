-- Deletes up to $1 future-dated taps (early_taps) that were received before the purge floor.
-- One row: whether there may be more.
WITH deleted AS (
  DELETE FROM early_taps WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM early_taps WHERE received_at < (SELECT at FROM purge_floor)
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
