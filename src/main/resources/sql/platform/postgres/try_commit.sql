-- Changes no data, but gives its transaction a commit that must wait for any synchronous standby:
-- the lock on a row is written to the WAL.
SELECT set_config('lock_timeout', '500ms', true);
SELECT FROM counters LIMIT 1 FOR KEY SHARE SKIP LOCKED;
