-- Rows: a page of the additions that are remembered for a user: by their idempotency key, or because
-- they count once in a period.
-- $1 the user, $2 the `position` of the last row of the page before, or {}; $3 the row limit.
SELECT ARRAY[target, own.counter::text, key] AS position, 'addition' AS kind,
  (SELECT type FROM counters WHERE id = own.counter) AS type, target AS id, (SELECT name FROM counters WHERE id = own.counter) AS counter,
  delta, CASE WHEN key >= ' ' THEN key END AS key,
  CASE WHEN key >= ' ' THEN timestamptz 'epoch' + at * interval '1 microsecond' END AS at
FROM (SELECT * FROM addition_keys WHERE user_id = $1 AND user_id >= ' ' OFFSET 0) AS own
WHERE ARRAY[target, own.counter::text, key] > $2::text[]
ORDER BY position LIMIT $3::integer
