-- Deletes up to 2,000 daily gains. $1 counters, $2 for each the first day to keep.
-- One row: whether there may be more.
WITH deleted AS (
  DELETE FROM daily_gains WHERE ctid = ANY (ARRAY(
    SELECT place FROM unnest($1::integer[], $2::integer[]) AS kept (counter, first_day), LATERAL (
      SELECT ctid AS place FROM daily_gains WHERE counter = kept.counter AND day >= 0 AND day < first_day
      LIMIT 2000 FOR UPDATE SKIP LOCKED
    ) AS old
    LIMIT 2000))
  RETURNING 1
)
SELECT count(*) = 2000 FROM deleted
