-- Citus only. Makes the workers use indexes in this transaction, as session.sql makes the coordinator.
-- Otherwise a page of a large target, or a purge that finds nothing, could read a whole shard.
SET LOCAL enable_seqscan = off;
SET LOCAL enable_bitmapscan = off;
SET LOCAL jit = off
