-- One row: the number of dead letters, without those whose callers were told.
SELECT count(*) FROM dead_letters WHERE final_at IS NULL
