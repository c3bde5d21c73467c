-- $1 targets, $2 counters, $3 users, $4 keys. Rows: the keys that were used, by position from 1.
-- An erased user's key is under its fingerprint.
SELECT position::integer, wanted.counter, wanted.user_id, wanted.key, delta
FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[])
  WITH ORDINALITY AS wanted (target, counter, user_id, key, position),
LATERAL (
  SELECT delta FROM addition_keys
  WHERE (target, counter, user_id, key) = (wanted.target, wanted.counter, wanted.user_id, wanted.key)
    UNION ALL
    SELECT delta FROM addition_keys
    WHERE (target, counter, user_id) = (wanted.target, wanted.counter, key_fingerprint(wanted.user_id, wanted.key))
      AND wanted.user_id <> '' AND EXISTS (SELECT FROM erasures)
    LIMIT 1
) AS found
