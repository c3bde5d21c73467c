-- Assigns the next positions to up to $1 committed events. The feed's row stays locked until the
-- commit, so positions become visible in order. A position is never below the current time in
-- microseconds, so none is reused after a restore or a failover.
-- One row: whether there may be more.
WITH feed AS MATERIALIZED (
  SELECT greatest(published, (extract(epoch FROM now()) * 1000000)::bigint) AS published
  FROM event_feed WHERE EXISTS (SELECT FROM unpublished_events) FOR UPDATE
), taken AS (
  DELETE FROM unpublished_events
  WHERE id = ANY (ARRAY(
    SELECT id FROM unpublished_events WHERE EXISTS (SELECT FROM feed) ORDER BY id LIMIT $1::integer))
  RETURNING *
), moved AS (
  INSERT INTO events (position, delta, at, stored_at, counter, target, user_id, comment, parent)
  SELECT (SELECT published FROM feed) + row_number() OVER (ORDER BY id),
    delta, at, stored_at, counter, target, user_id, comment, parent
  FROM taken
  RETURNING position
), advanced AS (
  UPDATE event_feed SET published = (SELECT max(position) FROM moved) WHERE EXISTS (SELECT FROM moved)
)
SELECT count(*) = $1::integer FROM moved
