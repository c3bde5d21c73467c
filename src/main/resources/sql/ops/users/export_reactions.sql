-- Rows: a page of a user's reactions, and of the removals that are still remembered.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
SELECT ARRAY[target, group_id::text] AS position, CASE choice WHEN 0 THEN 'removal' ELSE 'reaction' END AS kind,
  (SELECT type FROM counters WHERE id = choice) AS type, target AS id, (SELECT name FROM counters WHERE id = choice) AS counter,
  timestamptz 'epoch' + CASE choice WHEN 0 THEN version ELSE at END * interval '1 microsecond' AS at
FROM reaction_rows
WHERE user_id = $1 AND (target, group_id) > (coalesce(($2::text[])[1], ''), coalesce(($2::text[])[2]::integer, 0))
ORDER BY target, group_id LIMIT $3::integer
