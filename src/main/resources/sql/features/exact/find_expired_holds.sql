-- Rows: the counts that the $1 longest lapsed holds belong to: type, target, counter.
SELECT DISTINCT (SELECT type_id FROM counters WHERE id = counter), target, counter
FROM (
  SELECT target, counter FROM reservations
  WHERE state = 'held' AND expires_at <= now() AND amount > 0
  ORDER BY expires_at LIMIT $1::integer
) AS lapsed
