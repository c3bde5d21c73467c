-- $1 targets, $2 counters, $3 users, $4 keys. Rows: the keys that were used, by position from 1.
SELECT position::integer, wanted.counter, wanted.user_id, wanted.key, delta
FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[])
  WITH ORDINALITY AS wanted (target, counter, user_id, key, position),
LATERAL (
  SELECT delta FROM addition_keys
  WHERE (target, counter, user_id, key) = (wanted.target, wanted.counter, wanted.user_id, wanted.key)
  OFFSET 0
) AS found
