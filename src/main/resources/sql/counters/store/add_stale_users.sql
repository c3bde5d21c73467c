-- Queues the users $1 to have their rollups computed again, if there are any rollups.
INSERT INTO stale_entries (queue, ids)
SELECT 'rollups', array_agg(id) FROM unnest($1::text[]) WITH ORDINALITY AS changed (id, position)
WHERE EXISTS (SELECT FROM rollups)
GROUP BY position / 500
