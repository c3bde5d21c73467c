-- The form of purge.sql for Citus. A share that is newer than the layouts that this has read is left alone.
WITH closed AS MATERIALIZED (
  SELECT target, shard, counter FROM shard_counts
  WHERE shard <> ALL (ARRAY(SELECT unnest(shards || next) FROM layouts))
    AND shard / 1024 <= (SELECT last_value FROM shard_numbers)
  LIMIT $1::integer
), shares AS (
  DELETE FROM shard_counts AS stored USING closed
  WHERE (stored.target, stored.shard, stored.counter) = (closed.target, closed.shard, closed.counter)
  RETURNING 1
), cold AS (
  DELETE FROM heat WHERE seen_at < now() - interval '1 hour' RETURNING 1
)
SELECT count(*) = $1::integer FROM shares
