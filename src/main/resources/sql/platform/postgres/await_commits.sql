-- Citus only. Waits until the workers of the targets $1 have committed all that the coordinator has, so
-- that the next statement sees it there. The function runs once for each shard, and no row is read.
SELECT count(*) FROM shard_counts WHERE target = ANY ($1::text[] COLLATE "POSIX") AND shard = 0 AND await_commits()
