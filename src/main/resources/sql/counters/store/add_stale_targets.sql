-- Queues targets to have what derives from their counts computed again, in each of the queues $3 for
-- which something derives from their type. $1 types, $2 targets.
INSERT INTO stale_entries (queue, types, ids)
SELECT queue, array_agg(type), array_agg(target)
FROM (
  SELECT queue, ARRAY(
    SELECT (SELECT type_id FROM counters WHERE id = source) FROM derivations, unnest(received) AS source
    WHERE queue = wanted.queue) AS source_types
  FROM unnest($3::text[]) AS wanted (queue) OFFSET 0
) AS queues, unnest($1::integer[], $2::text[]) WITH ORDINALITY AS changed (type, target, position)
WHERE type = ANY (source_types)
GROUP BY queue, position / 500
