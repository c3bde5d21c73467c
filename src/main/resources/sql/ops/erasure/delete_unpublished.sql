-- Deletes a user's events from one page of the unpublished events, which have no index by user. It
-- waits for an event that is being published, so afterwards that is either deleted or published.
-- $1 the user, $2 the erasure's time, $3 the page size, $4 the last id of the previous page.
-- One row: how many it deleted, and the last id of this page, or null if it is the last page.
WITH page AS MATERIALIZED (
  SELECT id, user_id, at FROM unpublished_events WHERE id > $4 ORDER BY id LIMIT $3::integer
), deleted AS (
  DELETE FROM unpublished_events
  WHERE id = ANY (ARRAY(SELECT id FROM page WHERE user_id = $1 AND at <= $2))
  RETURNING 1
)
SELECT (SELECT count(*) FROM deleted), CASE count(*) WHEN $3::integer THEN max(id) END FROM page
