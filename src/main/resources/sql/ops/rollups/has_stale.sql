-- One row: whether the queue has an entry.
SELECT EXISTS (SELECT FROM stale_rollups)
