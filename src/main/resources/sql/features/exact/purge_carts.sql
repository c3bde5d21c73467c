-- Deletes up to $1 carts that ended over 8 days ago. A cart stays until its lines are gone, so that a new
-- one with its id never finds them. One row: whether there may be more.
WITH deleted AS (
  DELETE FROM carts WHERE id = ANY (ARRAY(
    SELECT id FROM (
      SELECT * FROM carts WHERE expires_at < now() - interval '8 days' LIMIT $1::integer FOR UPDATE SKIP LOCKED
    ) AS old
    WHERE NOT EXISTS (
      SELECT FROM unnest(targets, counters) AS line (target, counter), LATERAL (
        SELECT FROM reservations WHERE (target, counter, id) = (line.target, line.counter, E'\t' || old.id) OFFSET 0
      ) AS found)))
  RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
