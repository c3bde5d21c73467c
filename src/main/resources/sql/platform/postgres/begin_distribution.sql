-- Begins the move to Citus: applies its settings, and locks the tables. :shards is the number of shards.
SET LOCAL search_path = tallygate;
SET LOCAL citus.shard_count = :shards;
SET LOCAL citus.multi_shard_modify_mode = sequential;
SET LOCAL client_min_messages = error;

-- This waits for the writers in their own order, so that it does not deadlock with them.
LOCK TABLE counters, target_rows, reaction_rows, addition_keys, count_rows, comments, shard_counts;
