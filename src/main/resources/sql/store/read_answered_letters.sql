-- Rows: at most $2 changes whose callers were told of their refusal at $1 or later, with that time.
SELECT change, answered_at FROM dead_letters WHERE answered_at >= $1 ORDER BY answered_at LIMIT $2::integer
