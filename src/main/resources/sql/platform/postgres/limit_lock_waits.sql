-- Citus only. Makes the rest of this transaction fail if it waits long for a lock, on any node. The limit is
-- below deadlock_timeout, so in a deadlock this transaction is the one that ends.
SET LOCAL lock_timeout = '200ms'
