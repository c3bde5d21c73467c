-- $1 users. Rows: each one who was erased: the position from 1, and the time of the erasure.
SELECT position::integer, found.at
FROM unnest($1::text[]) WITH ORDINALITY AS wanted (user_id, position),
  LATERAL (SELECT at FROM erasures WHERE user_print = fingerprint(wanted.user_id) OFFSET 0) AS found
