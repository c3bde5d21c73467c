-- The form of read_all_users.sql for Citus. A target with any member has a count, so the search starts from
-- those.
SELECT position, user_id, group_id, found.choice, version
FROM (
  SELECT target, unnest(array_positions($1::text[], target)) AS position
  FROM count_rows WHERE target = ANY ($1::text[]) GROUP BY target
) AS wanted, LATERAL (
  SELECT * FROM reaction_rows
  WHERE target = wanted.target AND choice = ($2::integer[])[position] AND choice >= 0 AND target = ANY ($1::text[] COLLATE "POSIX")
  LIMIT $3::integer
) AS found
