-- Rows: the type, target and counter of the $1 oldest holds that have expired but are still held.
SELECT DISTINCT (SELECT type_id FROM counters WHERE id = counter), target, counter
FROM (
  SELECT target, counter FROM reservations
  WHERE state = 'held' AND expires_at <= now() AND amount > 0
  ORDER BY expires_at LIMIT $1::integer
) AS due
