-- $1 targets, $2 the most rows for each. Rows: reactions and tombstones, by position from 1.
SELECT position::integer, user_id, group_id, choice, version
FROM unnest($1::text[]) WITH ORDINALITY AS wanted (target, position),
LATERAL (
  SELECT * FROM reaction_rows WHERE target = wanted.target AND choice >= 0 LIMIT $2::integer
) AS found
