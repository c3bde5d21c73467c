-- The form of fingerprint_keys.sql for Citus.
WITH wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::text[])
    AS wanted (target, counter, user_id, key, new_user_id, new_key)
), deleted AS (
  DELETE FROM addition_keys AS stored USING wanted
  WHERE (stored.target, stored.counter, stored.user_id, stored.key) = (wanted.target, wanted.counter, wanted.user_id, wanted.key)
    AND stored.target = ANY ($1::text[] COLLATE "POSIX")
  RETURNING stored.target, stored.counter, new_user_id, new_key, delta, at
)
INSERT INTO addition_keys (target, counter, user_id, key, delta, at) SELECT * FROM deleted
ON CONFLICT DO NOTHING
