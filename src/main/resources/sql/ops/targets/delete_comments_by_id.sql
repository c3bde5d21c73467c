-- Deletes the comments $1.
DELETE FROM comments WHERE id = ANY ($1::bigint[])
