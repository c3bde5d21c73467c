-- Records events. Their counts must be locked, so that the events of one count get ids in order.
-- $1 counters, $2 targets, $3 users (empty for none), $4 deltas, $5 times, $6 comments and $7 their
-- parents (0 for none).
INSERT INTO unpublished_events (counter, target, user_id, delta, at, comment, parent)
SELECT counter, target, nullif(user_id, ''), delta, at, nullif(comment, 0), nullif(parent, 0)
FROM unnest($1::integer[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[])
  AS moved (counter, target, user_id, delta, at, comment, parent)
