-- $1 targets, $2 the most rows for each. Rows: the keys that were used, by position from 1.
SELECT position::integer, counter, user_id, key, delta
FROM unnest($1::text[]) WITH ORDINALITY AS wanted (target, position),
LATERAL (SELECT * FROM addition_keys WHERE target = wanted.target LIMIT $2::integer) AS found
