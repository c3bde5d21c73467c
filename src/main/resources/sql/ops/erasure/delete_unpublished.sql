-- Deletes a user's events from one page of the unpublished ones, which have no index by user. One
-- that is being published is waited for, so afterwards it is either gone or among the published.
-- $1 the user, $2 the latest time, $3 the size of a page, $4 the id that the last page ended at.
-- One row: how many it deleted, and the id that this page ends at, or null if it is the last.
WITH page AS MATERIALIZED (
  SELECT id, user_id, at FROM unpublished_events WHERE id > $4 ORDER BY id LIMIT $3::integer
), deleted AS (
  DELETE FROM unpublished_events
  WHERE id = ANY (ARRAY(SELECT id FROM page WHERE user_id = $1 AND at <= $2))
  RETURNING 1
)
SELECT (SELECT count(*) FROM deleted), CASE count(*) WHEN $3::integer THEN max(id) END FROM page
