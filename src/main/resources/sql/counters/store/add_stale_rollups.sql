-- Queues the users $1 to have their rollups computed again, if there are any rollups.
INSERT INTO stale_rollups (ids)
SELECT ($1::text[])[first:first + 499] FROM generate_series(1, cardinality($1::text[]), 500) AS first
WHERE EXISTS (SELECT FROM rollups)
