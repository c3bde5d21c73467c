-- Stops keeping the rollups that no gateway has declared for an hour. Their counts stay as they are.
DELETE FROM rollups WHERE seen_at < now() - interval '1 hour'
