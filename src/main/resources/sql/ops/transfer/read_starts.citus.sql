-- The form of read_starts.sql for Citus.
WITH found AS MATERIALIZED (
  SELECT * FROM imported_counts WHERE target = ANY ($1::text[])
), wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position)
)
SELECT position::integer, start, listed FROM wanted JOIN found USING (target, counter)
