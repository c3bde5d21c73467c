-- Adds to the gains of five-minute periods. Their counts must be locked.
-- $1 counters, $2 periods, $3 targets, $4 gains. No row may appear twice.
INSERT INTO recent_gains AS stored (counter, period, target, gain)
SELECT * FROM unnest($1::integer[], $2::integer[], $3::text[], $4::bigint[])
ON CONFLICT (counter, period, target) DO UPDATE SET gain = stored.gain + excluded.gain
