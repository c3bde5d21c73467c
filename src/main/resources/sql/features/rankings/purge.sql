-- Deletes up to $1 gains that are older than the longest window. One row: whether there may be more.
WITH deleted AS (
  DELETE FROM hourly_gains WHERE ctid = ANY (ARRAY(
    SELECT place FROM counters, LATERAL (
      SELECT ctid AS place FROM hourly_gains
      WHERE counter = counters.id AND hour >= 0 AND hour < floor(extract(epoch FROM now()) / 3600)::integer - 168
      LIMIT $1::integer FOR UPDATE SKIP LOCKED
    ) AS old
    LIMIT $1::integer))
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
