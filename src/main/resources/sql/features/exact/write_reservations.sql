-- Creates, extends or ends reservations. Their counts must be locked, and none may appear twice.
-- $1 targets, $2 counters, $3 ids, $4 amounts, $5 states, $6 expiry times in ms since 1970,
-- $7 buyers, or 0.
INSERT INTO reservations AS stored (target, counter, id, amount, state, expires_at, buyer)
SELECT target, counter, id, amount, state, timestamptz 'epoch' + expiry * interval '1 millisecond', nullif(buyer, 0)
FROM unnest($1::text[], $2::integer[], $3::text[], $4::bigint[], $5::text[], $6::bigint[], $7::bigint[])
  AS written (target, counter, id, amount, state, expiry, buyer)
ON CONFLICT (target, counter, id) DO UPDATE
SET state = excluded.state, expires_at = excluded.expires_at,
  ttl_from = CASE WHEN excluded.expires_at > stored.expires_at THEN excluded.ttl_from ELSE stored.ttl_from END
