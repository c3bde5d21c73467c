-- $1 distinct encoded changes, $2 reasons; $3 when their callers were told, or null if they were not.
-- A change that is refused again keeps its one letter.
INSERT INTO dead_letters AS stored (change, reason, answered_at)
SELECT *, $3::bigint FROM unnest($1::bytea[], $2::text[]) AS refused (change, reason)
ORDER BY change
ON CONFLICT (change) DO UPDATE
SET reason = excluded.reason, answered_at = greatest(stored.answered_at, excluded.answered_at)
