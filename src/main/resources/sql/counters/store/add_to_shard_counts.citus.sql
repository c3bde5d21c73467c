-- The form of add_to_shard_counts.sql for Citus.
INSERT INTO shard_counts AS stored (shard, counter, value, target)
SELECT * FROM unnest($1::bigint[], $2::integer[], $3::bigint[], $4::text[])
ON CONFLICT (target, shard, counter) DO UPDATE SET value = stored.value + excluded.value
