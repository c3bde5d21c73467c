-- Deletes the metadata of target $2 of type $1, if it says no more than the defaults do.
DELETE FROM target_rows
WHERE target = $2 AND type = $1 AND state = 'open' AND cleanup = 'none' AND owner IS NULL AND tags = '{}'
