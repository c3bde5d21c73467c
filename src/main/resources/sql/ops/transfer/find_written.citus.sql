-- The form of find_written.sql for Citus.
WITH found AS MATERIALIZED (
  SELECT target, counter FROM count_rows WHERE target = ANY ($1::text[]) AND writes > 0
), wanted AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[]) WITH ORDINALITY AS wanted (target, counter, position)
)
SELECT position::integer FROM wanted JOIN found USING (target, counter)
