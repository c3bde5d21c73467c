-- Spreads the tables that are keyed by target over the workers of Citus, with all their rows. They are
-- colocated, so all that belongs to one target is on one worker. Every other table stays on the
-- coordinator, and can be written while a worker is away.
SELECT create_reference_table('counters');
SELECT create_distributed_table('count_rows', 'target', colocate_with => 'none');
SELECT create_distributed_table(name, 'target', colocate_with => 'count_rows')
FROM unnest('{reaction_rows, addition_keys, imported_counts, shard_counts, target_rows, comments, reservations,
  purchases, hourly_gains, recent_gains, daily_gains, top_rows}'::regclass[]) AS name;

-- Citus leaves the rows on the coordinator too, where no erase would reach them.
SELECT truncate_local_data_after_distributing_table(logicalrelid) FROM pg_dist_partition
WHERE logicalrelid IN (SELECT oid FROM pg_class WHERE relnamespace = 'tallygate'::regnamespace);

-- A transaction commits on the coordinator first, and then on its workers. This runs on a worker, and
-- waits for the transactions that are between those two steps. It fails if one has been left there, as
-- one is when the worker crashes, until Citus recovers it.
CREATE OR REPLACE FUNCTION await_commits() RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
  deadline timestamptz := clock_timestamp() + interval '1 second';
  pending text[] := ARRAY(SELECT gid FROM pg_prepared_xacts WHERE database = current_database() AND gid LIKE 'citus%');
BEGIN
  WHILE pending <> '{}' LOOP
    IF clock_timestamp() > deadline THEN
      RAISE object_not_in_prerequisite_state USING MESSAGE = 'a worker has a transaction that Citus has yet to recover';
    END IF;
    PERFORM pg_sleep(0.001);
    pending := ARRAY(SELECT gid FROM pg_prepared_xacts WHERE gid = ANY (pending));
  END LOOP;
  RETURN true;
END
$$;
