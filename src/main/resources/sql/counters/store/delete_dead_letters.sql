-- Deletes the dead letters with the ids $1, whose changes have been stored or erased.
DELETE FROM dead_letters WHERE id = ANY ($1::bigint[])
