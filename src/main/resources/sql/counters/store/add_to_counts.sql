-- Adds to counts, and creates those that are absent.
-- $1 targets, $2 counters, $3 types, $4 deltas: distinct, in lock order.
-- Rows: each count's new value.
INSERT INTO count_rows AS stored (target, counter, type, value)
SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[])
ON CONFLICT (target, counter) DO UPDATE
SET value = stored.value + excluded.value
RETURNING target, counter, value
