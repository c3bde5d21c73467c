-- Adds to daily gains. Their counts must be locked, so no other transaction adds to these rows.
-- $1 targets, $2 counters, $3 days, $4 gains. No row may appear twice.
INSERT INTO daily_gains AS stored (target, counter, day, gain)
SELECT * FROM unnest($1::text[], $2::integer[], $3::integer[], $4::bigint[])
ON CONFLICT (target, counter, day) DO UPDATE SET gain = stored.gain + excluded.gain
