-- Citus only. One row: the number of changes that are waiting for their worker.
SELECT coalesce(sum(size), 0) FROM deferred_changes
