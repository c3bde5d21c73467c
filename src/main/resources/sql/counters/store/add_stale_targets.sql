-- Queues targets to have their owners' rollups computed again, if some rollup sums a counter of their
-- type. $1 types, $2 targets.
INSERT INTO stale_rollups (types, ids)
SELECT array_agg(type), array_agg(target)
FROM unnest($1::integer[], $2::text[]) WITH ORDINALITY AS changed (type, target, position)
WHERE type = ANY (ARRAY(
  SELECT (SELECT type_id FROM counters WHERE id = source) FROM rollups, unnest(received) AS source))
GROUP BY position / 500
