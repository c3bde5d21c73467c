-- Stores a ranking for the other gateways. $1 counter, $2 hours, $3 targets, $4 gains, $5 its age in ms.
INSERT INTO rankings (counter, hours, targets, gains, ranked_at)
VALUES ($1, $2, $3::text[], $4::bigint[], clock_timestamp() - $5::bigint * interval '1 millisecond')
ON CONFLICT (counter, hours) DO UPDATE
SET ranked_at = excluded.ranked_at, targets = excluded.targets, gains = excluded.gains
