-- One row: the number of distinct comments that have a thread.
SELECT count(*) FROM threads
