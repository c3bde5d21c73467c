-- $1 types, $2 targets.
-- Rows: each target's counts as callers see them, by the target's position from 1.
SELECT position::integer, counter, value - coalesce(held, 0), coalesce(revision, 0)
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position),
LATERAL (SELECT * FROM count_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS found
