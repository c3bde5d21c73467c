-- $1 types, $2 targets.
-- Rows: for each target that has any metadata, its position from 1, its access, whether the store
-- takes no more of its changes, and when it was last deleted, or -1.
SELECT position::integer, access, access % 4 = 3 AND cleanup <> 'draining', deleted_at
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position),
  LATERAL (SELECT * FROM target_rows WHERE target = wanted.target AND type = wanted.type OFFSET 0) AS found
WHERE EXISTS (SELECT FROM target_rows)
