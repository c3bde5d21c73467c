-- $1 targets, $2 counters, $3 users, $4 keys. Rows: the keys that were used, by position from 1.
SELECT position::integer, counter, user_id, key, delta
FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[])
  WITH ORDINALITY AS wanted (target, counter, user_id, key, position)
JOIN addition_keys USING (target, counter, user_id, key)
