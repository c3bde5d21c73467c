-- Records events. Their counts must be locked, so those of one count get ids in their order.
-- $1 counters, $2 targets, $3 users or empty, $4 deltas, $5 times.
INSERT INTO unpublished_events (counter, target, user_id, delta, at)
SELECT counter, target, nullif(user_id, ''), delta, at
FROM unnest($1::integer[], $2::text[], $3::text[], $4::bigint[], $5::bigint[])
  AS moved (counter, target, user_id, delta, at)
