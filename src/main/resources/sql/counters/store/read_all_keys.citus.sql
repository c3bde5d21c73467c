-- The form of read_all_keys.sql for Citus. A target with any member has a count, so the search starts from
-- those.
SELECT position, found.counter, user_id, key, delta
FROM (
  SELECT target, unnest(array_positions($1::text[], target)) AS position
  FROM count_rows WHERE target = ANY ($1::text[]) GROUP BY target
) AS wanted, LATERAL (
  SELECT * FROM addition_keys
  WHERE target = wanted.target AND counter = ($2::integer[])[position] AND target = ANY ($1::text[] COLLATE "POSIX")
  LIMIT $3::integer
) AS found
