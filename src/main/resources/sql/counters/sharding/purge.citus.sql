-- The form of purge.sql for Citus. The layouts are read again after the shares, which may be newer.
WITH found AS MATERIALIZED (
  SELECT target, shard, counter FROM shard_counts WHERE shard <> ALL (ARRAY(SELECT unnest(shards) FROM layouts))
  LIMIT $1::integer
), closed AS MATERIALIZED (
  SELECT * FROM found WHERE shard <> ALL (ARRAY(SELECT unnest(shards) FROM layouts))
), shares AS (
  DELETE FROM shard_counts AS stored USING closed
  WHERE (stored.target, stored.shard, stored.counter) = (closed.target, closed.shard, closed.counter)
  RETURNING 1
), cold AS (
  DELETE FROM heat WHERE seen_at < now() - interval '1 hour' RETURNING 1
)
SELECT count(*) = $1::integer FROM shares
