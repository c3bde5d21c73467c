-- One row: the number of dead letters, without the final ones, whose callers were told.
SELECT count(*) FROM dead_letters WHERE final_at IS NULL
