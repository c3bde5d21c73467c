-- Tests that commits complete, without changing data. A row lock is written to the WAL, so this
-- transaction's commit has to wait for any synchronous standby.
SELECT set_config('lock_timeout', '500ms', true);
SELECT FROM purge_floor FOR KEY SHARE SKIP LOCKED;
