-- Rows: a page of the counts of a user's own target.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
-- $4 the user type.
SELECT ARRAY[own.counter::text] AS position, 'count' AS kind,
  (SELECT type FROM counters WHERE id = own.counter) AS type, target AS id, (SELECT name FROM counters WHERE id = own.counter) AS counter, value
FROM count_rows AS own
WHERE target = $1 AND own.type = $4 AND own.counter > coalesce(($2::text[])[1]::integer, 0)
ORDER BY own.counter LIMIT $3::integer
