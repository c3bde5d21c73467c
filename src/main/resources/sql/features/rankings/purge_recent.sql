-- Deletes up to $1 gains of periods that are over 12 hours old. One row: whether there may be more.
WITH deleted AS (
  DELETE FROM recent_gains WHERE ctid = ANY (ARRAY(
    SELECT place FROM counters, LATERAL (
      SELECT ctid AS place FROM recent_gains
      WHERE counter = counters.id AND period < floor(extract(epoch FROM now()) / 300)::integer - 144
      LIMIT $1::integer FOR UPDATE SKIP LOCKED
    ) AS old
    LIMIT $1::integer))
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
