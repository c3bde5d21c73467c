-- Describes the server as this session sees it. One row: the backend's process id, whether it takes
-- writes, whether commits hang, the synchronous_commit that flush_commits.sql would choose, and whether
-- the tables are distributed with Citus.
--
-- A commit's wait for a synchronous standby survives timeouts, and even the closing of its
-- connection. So every gateway sees a hung commit here until the standby is back.
SELECT pg_backend_pid(),
  current_setting('transaction_read_only') = 'off',
  current_setting('synchronous_standby_names') <> '' AND EXISTS (
    SELECT FROM pg_stat_activity
    WHERE wait_event = 'SyncRep' AND query_start < now() - interval '2.5 seconds'
      AND datname = current_database() AND application_name = current_setting('application_name')),
  coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'),
  to_regclass('tallygate.deferred_changes') IS NOT NULL
