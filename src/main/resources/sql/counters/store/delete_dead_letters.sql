-- $1 the ids of letters whose changes are now stored, or erased.
DELETE FROM dead_letters WHERE id = ANY ($1::bigint[])
