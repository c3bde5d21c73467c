-- Locks counts. It creates those that are absent, because FOR UPDATE cannot lock an absent row.
-- $1 targets, $2 counters, $3 types, with no count twice.
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT *, 0 FROM unnest($1::text[], $2::integer[], $3::integer[]) AS wanted (target, counter, type)
ORDER BY target COLLATE "C", counter
ON CONFLICT (target, counter) DO UPDATE SET value = stored.value WHERE false
