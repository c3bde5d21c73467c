-- Adds to hourly gains. Their counts must be locked, so no other transaction writes these rows.
-- $1 counters, $2 hours, $3 targets, $4 gains. No row may appear twice.
INSERT INTO hourly_gains AS stored (counter, hour, target, gain)
SELECT * FROM unnest($1::integer[], $2::integer[], $3::text[], $4::bigint[])
ON CONFLICT (counter, hour, target) DO UPDATE SET gain = stored.gain + excluded.gain
