-- Deletes up to $1 shares of closed shards, and the write rates (heat) of gateways that are gone.
-- One row: whether there may be more.
WITH shares AS (
  DELETE FROM shard_counts WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM shard_counts WHERE shard <> ALL (ARRAY(SELECT unnest(shards) FROM layouts))
    LIMIT $1::integer FOR UPDATE SKIP LOCKED))
  RETURNING 1
), cold AS (
  DELETE FROM heat WHERE gateway = ANY (ARRAY(
    SELECT gateway FROM heat WHERE seen_at < now() - interval '1 hour' FOR UPDATE SKIP LOCKED))
)
SELECT count(*) = $1::integer FROM shares
