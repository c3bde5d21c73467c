-- Adds to shards' shares of counts. The counts themselves must be locked.
-- $1 shards, $2 counters, $3 deltas: distinct.
INSERT INTO shard_counts AS stored (shard, counter, value)
SELECT * FROM unnest($1::bigint[], $2::integer[], $3::bigint[])
ON CONFLICT (shard, counter) DO UPDATE SET value = stored.value + excluded.value
