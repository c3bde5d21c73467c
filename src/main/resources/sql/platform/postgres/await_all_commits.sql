-- Citus only. Like await_commits.sql, for every worker.
SELECT count(*) FROM shard_counts WHERE shard = 0 AND await_commits()
