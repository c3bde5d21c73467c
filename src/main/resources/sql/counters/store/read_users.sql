-- $1 users, $2 targets. Rows: each pair's reactions and tombstones, by its position from 1.
SELECT position::integer, wanted.user_id, group_id, choice, version
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (user_id, target, position),
LATERAL (
  SELECT * FROM reaction_rows WHERE user_id = wanted.user_id AND target = wanted.target OFFSET 0
) AS found
