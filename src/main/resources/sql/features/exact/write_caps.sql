-- Sets the caps of locked counts. $1 targets, $2 counters, $3 the most that one user may take, or 0 for
-- no cap: distinct.
INSERT INTO count_rows (target, counter, type, value, max_per_user)
SELECT target, counter, 0, 0, nullif(cap, 0) FROM unnest($1::text[], $2::integer[], $3::bigint[]) AS given (target, counter, cap)
ON CONFLICT (target, counter) DO UPDATE SET max_per_user = excluded.max_per_user
