-- Replaces idempotency keys that are stored under their user's name with their fingerprinted form.
-- $1 targets, $2 counters, $3 users, $4 keys; $5 and $6 what replaces the user and the key.
WITH named AS MATERIALIZED (
  SELECT place, wanted.target, wanted.counter, new_user_id, new_key
  FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::text[])
      AS wanted (target, counter, user_id, key, new_user_id, new_key),
    LATERAL (
      SELECT ctid AS place FROM addition_keys
      WHERE (target, counter, user_id, key) = (wanted.target, wanted.counter, wanted.user_id, wanted.key)
      OFFSET 0
    ) AS found
), deleted AS (
  DELETE FROM addition_keys WHERE ctid = ANY (ARRAY(SELECT place FROM named)) RETURNING ctid AS place, delta, at
)
INSERT INTO addition_keys (target, counter, user_id, key, delta, at)
SELECT target, counter, new_user_id, new_key, delta, at FROM named JOIN deleted USING (place)
ON CONFLICT DO NOTHING
