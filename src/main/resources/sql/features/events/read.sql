-- $1 the last position that the caller has seen, or null; $2 the row limit; $3 how many events to look
-- at; $4 and $5 the names of the types and of the counters to show, or none for all; $6 the user type.
-- Rows: the next events, oldest first, with their targets' present owners; or one row of nulls. Each row
-- also has the last position that was looked at, the feed's start, and the highest position that can ever
-- have been assigned, even before a restore.
WITH scanned AS MATERIALIZED (
  SELECT * FROM events WHERE position > coalesce($1::bigint, (SELECT purged FROM event_feed))
  ORDER BY position LIMIT $3::integer
), shown AS MATERIALIZED (
  SELECT * FROM scanned
  WHERE counter = ANY (ARRAY(
    SELECT id FROM counters
    WHERE ($4::text[] = '{}' OR type = ANY ($4)) AND ($5::text[] = '{}' OR name = ANY ($5))))
  LIMIT $2::integer
)
SELECT purged, greatest(published, (extract(epoch FROM now()) * 1000000)::bigint) AS ceiling,
  CASE WHEN (SELECT count(*) FROM shown) < $2 THEN coalesce((SELECT max(position) FROM scanned), published)
       ELSE 0 END AS scanned,
  next.*
FROM event_feed
LEFT JOIN (
  SELECT position, target, user_id, delta, at, comment::text, parent::text, type, name,
    CASE type_id WHEN $6::integer THEN target
      ELSE (SELECT owner FROM target_rows WHERE target = shown.target AND target_rows.type = type_id) END AS owner
  FROM shown, LATERAL (SELECT type_id, type, name FROM counters WHERE id = shown.counter OFFSET 0) AS declared
) AS next ON true
ORDER BY position
