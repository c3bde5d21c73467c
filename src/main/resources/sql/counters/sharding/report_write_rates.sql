-- Records gateway $1's hottest targets in heat: $2 types, $3 targets, $4 writes a second.
INSERT INTO heat (gateway, seen_at, types, targets, rates)
VALUES ($1, now(), $2::integer[], $3::text[], $4::bigint[])
ON CONFLICT (gateway) DO UPDATE
SET seen_at = excluded.seen_at, types = excluded.types, targets = excluded.targets, rates = excluded.rates
