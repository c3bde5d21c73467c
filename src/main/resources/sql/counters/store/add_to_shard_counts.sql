-- Adds to shards' shares of counts. The counts themselves must be locked.
-- $1 shards, $2 counters, $3 deltas: distinct. $4 their targets, which only Citus stores.
INSERT INTO shard_counts AS stored (shard, counter, value)
SELECT shard, counter, value
FROM unnest($1::bigint[], $2::integer[], $3::bigint[], $4::text[]) AS added (shard, counter, value, target)
ON CONFLICT (shard, counter) DO UPDATE SET value = stored.value + excluded.value
