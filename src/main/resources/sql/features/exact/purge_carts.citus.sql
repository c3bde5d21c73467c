-- The form of purge_carts.sql for Citus.
WITH old AS MATERIALIZED (
  SELECT id, unnest(targets) AS target, unnest(counters) AS counter FROM (
    SELECT * FROM carts WHERE expires_at < now() - interval '8 days' LIMIT $1::integer FOR UPDATE SKIP LOCKED
  ) AS locked
), in_use AS MATERIALIZED (
  SELECT old.id FROM old JOIN reservations AS line
    ON (line.target, line.counter, line.id) = (old.target, old.counter, E'\t' || old.id)
), deleted AS (
  DELETE FROM carts WHERE id = ANY (ARRAY(SELECT id FROM old EXCEPT SELECT id FROM in_use)) RETURNING 1
)
SELECT count(*) = $1::integer FROM deleted
