-- Rows: at most $2 letters with ids above $1, oldest first.
SELECT id, change, reason, refused_at FROM dead_letters WHERE id > $1 ORDER BY id LIMIT $2::integer
