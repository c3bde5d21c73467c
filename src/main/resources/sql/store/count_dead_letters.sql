-- One row: the number of dead letters.
SELECT count(*) FROM dead_letters
