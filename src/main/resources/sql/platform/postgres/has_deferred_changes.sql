-- Citus only. One row: whether any change is waiting for its worker.
SELECT EXISTS (SELECT FROM tallygate.deferred_changes)
