-- Citus only. Undoes shorten_lock_timeout.sql, because the counts' locks are often awaited for longer there.
SET LOCAL lock_timeout TO DEFAULT
