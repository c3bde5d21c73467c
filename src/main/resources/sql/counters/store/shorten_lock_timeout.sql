-- Makes this transaction give up on a lock long before PostgreSQL would detect a deadlock.
SELECT set_config('lock_timeout', '50ms', true)
