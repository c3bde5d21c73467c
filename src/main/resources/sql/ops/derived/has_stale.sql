-- One row: whether the queue $1 has an entry.
SELECT EXISTS (SELECT FROM stale_entries WHERE queue = $1)
