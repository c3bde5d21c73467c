-- $1 counter, $2 a tag or the empty one, $3 the number of targets. One row: the targets, and their counts.
SELECT coalesce(array_agg(target ORDER BY value DESC, target), '{}'), coalesce(array_agg(value ORDER BY value DESC, target), '{}')
FROM (
  SELECT target, value FROM top_rows WHERE counter = $1 AND tag = $2 AND value > 0
  ORDER BY value DESC, target LIMIT $3::integer
) AS best
