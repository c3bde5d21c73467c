-- The form of read.sql for Citus.
WITH scanned AS MATERIALIZED (
  SELECT * FROM events WHERE position > coalesce($1::bigint, (SELECT purged FROM event_feed))
  ORDER BY position LIMIT $3::integer
), shown AS MATERIALIZED (
  SELECT scanned.*, type_id, type, name FROM scanned JOIN counters ON id = counter
  WHERE ($4::text[] = '{}' OR type = ANY ($4)) AND ($5::text[] = '{}' OR name = ANY ($5))
  ORDER BY position LIMIT $2::integer
), owners AS MATERIALIZED (
  SELECT target, type AS type_id, owner FROM target_rows WHERE target = ANY (ARRAY(SELECT target FROM shown))
), feed AS MATERIALIZED (
  SELECT * FROM event_feed
)
SELECT purged, greatest(published, (extract(epoch FROM now()) * 1000000)::bigint) AS ceiling,
  CASE WHEN (SELECT count(*) FROM shown) < $2 THEN coalesce((SELECT max(position) FROM scanned), published)
       ELSE 0 END AS scanned,
  next.*
FROM feed
LEFT JOIN (
  SELECT position, target, user_id, delta, at, comment::text, parent::text, type, name,
    CASE type_id WHEN $6::integer THEN target ELSE owner END AS owner
  FROM shown LEFT JOIN owners USING (target, type_id)
) AS next ON true
ORDER BY position
