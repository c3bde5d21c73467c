-- The form of read.sql for Citus. There each WITH query has a snapshot of its own, so a single one reads
-- both the events and the state of the feed.
WITH wanted AS MATERIALIZED (
  SELECT id, type_id, type, name FROM counters
  WHERE ($4::text[] = '{}' OR type = ANY ($4)) AND ($5::text[] = '{}' OR name = ANY ($5))
), page AS MATERIALIZED (
  WITH scanned AS MATERIALIZED (
    SELECT * FROM events WHERE position > coalesce($1::bigint, (SELECT purged FROM event_feed))
    ORDER BY position LIMIT $3::integer
  ), shown AS MATERIALIZED (
    SELECT scanned.*, type_id, type, name FROM scanned JOIN wanted ON id = counter ORDER BY position LIMIT $2::integer
  )
  SELECT purged, greatest(published, (extract(epoch FROM now()) * 1000000)::bigint) AS ceiling,
    CASE WHEN (SELECT count(*) FROM shown) < $2 THEN coalesce((SELECT max(position) FROM scanned), published)
         ELSE 0 END AS scanned,
    shown.*
  FROM event_feed LEFT JOIN shown ON true
), owners AS MATERIALIZED (
  SELECT target, type AS type_id, owner FROM target_rows WHERE target = ANY (ARRAY(SELECT target FROM page))
)
SELECT purged, ceiling, scanned, position, target, user_id, delta, at, comment::text, parent::text, type, name,
  CASE type_id WHEN $6::integer THEN target ELSE owner END AS owner
FROM page LEFT JOIN owners USING (target, type_id)
ORDER BY position
