-- Rows: a page of the targets that a user owns.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
SELECT ARRAY[own.type::text, target] AS position, 'target' AS kind,
  (SELECT type FROM counters WHERE type_id = own.type LIMIT 1) AS type, target AS id, state, tags
FROM target_rows AS own
WHERE owner = $1 AND (own.type, target) > (coalesce(($2::text[])[1]::integer, 0), coalesce(($2::text[])[2], ''))
ORDER BY own.type, target LIMIT $3::integer
