-- $1 targets, $2 choices, $3 the most rows for each pair.
-- Rows: reactions or tombstones, by the pair's position from 1.
SELECT position::integer, user_id, group_id, found.choice, version
FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, choice, position),
LATERAL (
  SELECT * FROM reaction_rows WHERE target = wanted.target AND choice = wanted.choice AND choice >= 0
  LIMIT $3::integer
) AS found
