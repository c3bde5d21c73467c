-- The form of read_access.sql for Citus.
WITH found AS MATERIALIZED (
  SELECT type, target, access, cleanup, deleted_at FROM target_rows WHERE target = ANY ($2::text[])
), wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS wanted (type, target, position)
)
SELECT position::integer, access, access % 4 = 3 AND cleanup <> 'draining', deleted_at
FROM wanted JOIN found USING (type, target)
