-- $1 the last position that the caller has seen, or null; $2 the row limit.
-- Rows: the next events, oldest first, or one row of nulls. Each row also has the feed's bounds,
-- and the highest position that can ever have been assigned, even before a restore.
SELECT purged, published, greatest(published, (extract(epoch FROM now()) * 1000000)::bigint) AS ceiling, next.*
FROM event_feed
LEFT JOIN LATERAL (
  SELECT position, target, user_id, delta, at,
    (SELECT type FROM counters WHERE id = counter), (SELECT name FROM counters WHERE id = counter)
  FROM events WHERE position > coalesce($1::bigint, purged) ORDER BY position LIMIT $2::integer
) AS next ON true
