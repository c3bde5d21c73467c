-- The form of find_owners.sql for Citus.
WITH named AS MATERIALIZED (
  SELECT type, id COLLATE "C", type = 0 OR type IN (SELECT type FROM rollups) AS is_user
  FROM unnest($1::integer[], $2::text[]) AS named (type, id)
), owned AS MATERIALIZED (
  SELECT type, target AS id, owner FROM target_rows WHERE target = ANY ($2::text[]) AND owner IS NOT NULL
)
SELECT id FROM named WHERE is_user
UNION
SELECT owner FROM named JOIN owned USING (type, id) WHERE NOT is_user
