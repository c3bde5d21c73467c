-- Rows: in order, the next $2 ids after $1 that could have a rollup: those who have reacted, owners,
-- and whatever has a count. There are none if there are no rollups.
WITH RECURSIVE reactors (id) AS (
  SELECT $1::text COLLATE "C"
  UNION ALL
  SELECT (SELECT user_id FROM reaction_rows WHERE user_id > reactors.id ORDER BY user_id LIMIT 1)
  FROM reactors WHERE id IS NOT NULL
), owners (id) AS (
  SELECT $1::text COLLATE "C"
  UNION ALL
  SELECT (SELECT owner FROM target_rows WHERE owner > owners.id ORDER BY owner LIMIT 1)
  FROM owners WHERE id IS NOT NULL
)
SELECT id FROM (
  (SELECT id FROM reactors OFFSET 1 LIMIT $2::integer)
  UNION
  (SELECT id FROM owners OFFSET 1 LIMIT $2::integer)
  UNION
  (SELECT DISTINCT target FROM count_rows WHERE target > $1::text ORDER BY target LIMIT $2::integer)
) AS candidates
WHERE id IS NOT NULL AND EXISTS (SELECT FROM rollups)
ORDER BY id LIMIT $2::integer
