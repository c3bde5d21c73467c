-- Rows: at most $2 changes whose callers were told of their refusal at $1 or later, with that time.
SELECT change, final_at FROM dead_letters WHERE final_at >= $1 ORDER BY final_at LIMIT $2::integer
