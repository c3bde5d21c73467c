-- Rows: at most $2 dead letters with ids above $1, oldest first. If $3, the final ones are included.
SELECT id, change, reason, refused_at FROM dead_letters
WHERE id > $1 AND ($3::boolean OR final_at IS NULL)
ORDER BY id LIMIT $2::integer
