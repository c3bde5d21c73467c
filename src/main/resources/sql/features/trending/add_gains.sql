-- Adds to hourly gains. Their counts must be locked, so no other transaction wants these rows.
-- $1 counters, $2 hours, $3 targets, $4 gains: distinct.
INSERT INTO hourly_gains AS stored (counter, hour, target, gain)
SELECT * FROM unnest($1::integer[], $2::integer[], $3::text[], $4::bigint[])
ON CONFLICT (counter, hour, target) DO UPDATE SET gain = stored.gain + excluded.gain
