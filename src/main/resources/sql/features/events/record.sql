-- Records events. Their counts must be locked, so that the events of one count get ids in order.
-- $1 counters, $2 targets, $3 users (empty for none), $4 deltas, $5 times.
INSERT INTO unpublished_events (counter, target, user_id, delta, at)
SELECT counter, target, nullif(user_id, ''), delta, at
FROM unnest($1::integer[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
  AS moved (counter, target, user_id, delta, at)
