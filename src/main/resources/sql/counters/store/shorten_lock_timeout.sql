-- Makes this transaction fail at a lock long before a wait for it could be found to be a deadlock.
SELECT set_config('lock_timeout', '50ms', true)
