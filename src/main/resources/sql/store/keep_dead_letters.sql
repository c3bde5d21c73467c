-- $1 distinct encoded changes, $2 reasons. A change that is refused again keeps its one letter.
INSERT INTO dead_letters (change, reason)
SELECT * FROM unnest($1::bytea[], $2::text[]) AS refused (change, reason)
ORDER BY change
ON CONFLICT (change) DO UPDATE SET reason = excluded.reason
