-- Rows: a page of the events that a user caused, published or not.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
SELECT ARRAY[place::text] AS position, 'event' AS kind,
  (SELECT type FROM counters WHERE id = own.counter) AS type, target AS id, (SELECT name FROM counters WHERE id = own.counter) AS counter,
  delta, timestamptz 'epoch' + at * interval '1 microsecond' AS at
FROM (
  SELECT position AS place, counter, target, delta, at FROM events WHERE user_id = $1
  UNION ALL
  SELECT id, counter, target, delta, at FROM unpublished_events WHERE user_id = $1
  OFFSET 0
) AS own
WHERE place > coalesce(($2::text[])[1]::bigint, 0)
ORDER BY place LIMIT $3::integer
