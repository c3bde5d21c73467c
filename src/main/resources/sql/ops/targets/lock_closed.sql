-- Locks those of some targets that are deleted, have no job at work, and have a count, so that they may
-- have other rows too. $1 types, $2 targets. Rows: their types and ids.
SELECT found.*
FROM (
  SELECT * FROM unnest($1::integer[], $2::text[]) AS given (type, target)
  WHERE EXISTS (SELECT FROM count_rows WHERE target = given.target AND type = given.type OFFSET 0)
  ORDER BY target COLLATE "C", type
) AS wanted, LATERAL (
  SELECT type, target FROM target_rows
  WHERE target = wanted.target AND type = wanted.type AND state = 'deleted' AND cleanup = 'none' FOR UPDATE
) AS found
