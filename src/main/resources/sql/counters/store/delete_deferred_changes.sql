-- Citus only. Deletes the rows $1, whose changes are stored.
DELETE FROM deferred_changes WHERE id = ANY ($1::bigint[])
