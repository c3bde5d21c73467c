-- The form of read_users.sql for Citus.
WITH wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted (user_id, target, position)
)
SELECT position::integer, wanted.user_id, group_id, choice, version
FROM wanted JOIN reaction_rows AS stored USING (user_id, target)
WHERE stored.target = ANY ($2::text[] COLLATE "POSIX")
