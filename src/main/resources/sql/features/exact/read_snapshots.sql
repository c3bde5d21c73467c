-- Reads the state that each command is decided on, all from one snapshot.
-- $1 targets, $2 counters, $3 reservations, $4 users, $5 keys; those three may be empty strings.
-- $6 buyers, or 0.
-- Rows: one for each command, in order.
SELECT coalesce(value, 0), coalesce(held, 0), coalesce(writes, 0),
  due.expires_at IS NOT NULL, now(),
  reservation.amount, reservation.state, reservation.expires_at, used.delta,
  -- Expiry times are truncated to milliseconds, so rounding up recovers the TTL in seconds.
  ceil(extract(epoch FROM reservation.expires_at - reservation.ttl_from))::bigint,
  coalesce(reservation.buyer, 0), coalesce(max_per_user, 0),
  CASE WHEN max_per_user IS NULL OR wanted.buyer = 0 THEN 0 ELSE least(9007199254740991, (
    SELECT coalesce(sum(amount), 0) FROM reservations
    WHERE buyer = wanted.buyer AND target = wanted.target AND counter = wanted.counter AND state IN ('held', 'confirmed')
  ) + coalesce((
    SELECT amount FROM purchases WHERE (target, counter, buyer) = (wanted.target, wanted.counter, wanted.buyer)), 0))::bigint END
FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::bigint[])
  AS wanted (target, counter, reservation, user_id, key, buyer)
LEFT JOIN LATERAL (
  SELECT * FROM count_rows WHERE target = wanted.target AND counter = wanted.counter OFFSET 0
) AS count ON true
LEFT JOIN LATERAL (
  SELECT expires_at FROM reservations
  WHERE target = wanted.target AND counter = wanted.counter AND state = 'held' AND expires_at <= now()
  ORDER BY expires_at LIMIT 1
) AS due ON true
LEFT JOIN LATERAL (
  SELECT * FROM reservations
  WHERE (target, counter, id) = (wanted.target, wanted.counter, wanted.reservation)
    AND wanted.reservation <> ''
  OFFSET 0
) AS reservation ON true
LEFT JOIN LATERAL (
  SELECT delta FROM addition_keys
  WHERE (target, counter, user_id, key) = (wanted.target, wanted.counter, wanted.user_id, wanted.key)
    AND wanted.key <> ''
  UNION ALL
  SELECT delta FROM addition_keys -- an erased user's keys are stored as fingerprints
  WHERE (target, counter, user_id) = (wanted.target, wanted.counter, key_fingerprint(wanted.user_id, wanted.key))
    AND wanted.key <> '' AND wanted.user_id <> '' AND EXISTS (SELECT FROM erasures)
  LIMIT 1
) AS used ON true
