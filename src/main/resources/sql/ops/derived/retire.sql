-- Stops keeping what no gateway has declared for an hour. Its data stays as it is.
DELETE FROM derivations WHERE seen_at < now() - interval '1 hour'
