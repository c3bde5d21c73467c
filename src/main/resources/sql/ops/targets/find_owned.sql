-- Rows: up to $2 of the targets that user $1 owns: type, id.
SELECT type, target FROM target_rows WHERE owner = $1 LIMIT $2::integer
