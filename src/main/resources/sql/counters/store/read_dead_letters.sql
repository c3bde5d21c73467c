-- Rows: at most $2 letters with ids above $1, oldest first; if $3, those whose callers were told too.
SELECT id, change, reason, refused_at FROM dead_letters
WHERE id > $1 AND ($3::boolean OR final_at IS NULL)
ORDER BY id LIMIT $2::integer
