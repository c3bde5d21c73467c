-- The form of read_users.sql for Citus.
WITH reactors AS MATERIALIZED (
  SELECT DISTINCT user_id FROM reaction_rows WHERE user_id > $1::text ORDER BY user_id LIMIT $2::integer
), owners AS MATERIALIZED (
  SELECT DISTINCT owner FROM target_rows WHERE owner > $1::text ORDER BY owner LIMIT $2::integer
), counted AS MATERIALIZED (
  SELECT DISTINCT target FROM count_rows WHERE target > $1::text ORDER BY target LIMIT $2::integer
)
SELECT id FROM (TABLE reactors UNION TABLE owners UNION TABLE counted) AS candidates (id)
WHERE (SELECT count(*) > 0 FROM rollups)
ORDER BY id LIMIT $2::integer
