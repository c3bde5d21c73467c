-- The form of finish_edits.sql for Citus.
WITH wanted AS MATERIALIZED (
  SELECT type, target, coalesce(shards, '{0}') AS shards
  FROM unnest($1::integer[], $2::text[]) AS wanted (type, target) LEFT JOIN layouts USING (type, target)
), locked AS MATERIALIZED (
  SELECT type, target, access, revision FROM target_rows WHERE target = ANY ($2::text[])
), unused AS (
  DELETE FROM target_rows WHERE target = ANY ($2::text[]) AND revision = 0
)
SELECT type, target, unnest(shards), access, revision FROM wanted JOIN locked USING (type, target) WHERE revision > 0
