-- Deletes up to $1 events from the start of the feed, and stops at the first that is under 7 days
-- old. One row: whether there may be more.
WITH feed AS MATERIALIZED (
  SELECT purged FROM event_feed FOR UPDATE
), oldest AS (
  SELECT position, bool_and(stored_at < now() - interval '7 days') OVER (ORDER BY position) AS due
  FROM events WHERE position > (SELECT purged FROM feed) ORDER BY position LIMIT $1::integer
), deleted AS (
  DELETE FROM events WHERE position = ANY (ARRAY(SELECT position FROM oldest WHERE due))
  RETURNING position
), advanced AS (
  UPDATE event_feed SET purged = (SELECT max(position) FROM deleted) WHERE EXISTS (SELECT FROM deleted)
)
SELECT count(*) = $1::integer FROM deleted
