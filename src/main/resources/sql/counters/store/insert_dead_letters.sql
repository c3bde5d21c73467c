-- $1 distinct encoded changes, $2 reasons; $3 when their callers were told, or null if they were not.
-- A change that is refused again keeps its one dead letter. But if it was received (at $4) after an
-- earlier refusal became final, it is a new request, so its dead letter is no longer hidden.
INSERT INTO dead_letters AS stored (change, reason, final_at)
SELECT *, $3::bigint FROM unnest($1::bytea[], $2::text[]) AS refused (change, reason)
ORDER BY change
ON CONFLICT (change) DO UPDATE
SET reason = excluded.reason,
  final_at = coalesce(excluded.final_at, CASE WHEN stored.final_at >= $4::bigint THEN stored.final_at END)
