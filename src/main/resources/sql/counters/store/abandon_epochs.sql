-- Ends the epochs of the partitions from $1 to $2. Their caches are never shown again.
UPDATE partitions SET live = false WHERE id BETWEEN $1 AND $2 AND live
