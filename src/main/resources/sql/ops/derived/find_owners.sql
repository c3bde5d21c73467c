-- $1 types, with 0 for a user; $2 ids. Rows: those users, and the present owners of the targets.
SELECT id FROM (
  SELECT DISTINCT CASE WHEN type = 0 OR type IN (SELECT type FROM rollups) THEN id COLLATE "C"
    ELSE (SELECT owner FROM target_rows WHERE target = named.id AND type = named.type) END AS id
  FROM unnest($1::integer[], $2::text[]) AS named (type, id)
  OFFSET 0
) AS users
WHERE id IS NOT NULL
