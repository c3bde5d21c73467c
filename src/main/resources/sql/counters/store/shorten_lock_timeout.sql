-- Makes this transaction give up on a lock long before PostgreSQL would detect a deadlock.
SET LOCAL lock_timeout = '50ms'
