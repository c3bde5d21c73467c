-- $1 the slots of some taps, $2 their dates, $3 their users.
-- Rows, by the tap's position from 1: when its user was erased, or null; and each future-dated tap
-- (early_taps) in its slot that is dated the same or later, or nulls. Only the nearest few matter.
SELECT position::integer, (SELECT at FROM erasures WHERE user_print = fingerprint(tap.user_id)),
  early.dated_at, early.choice, early.received_at
FROM unnest($1::uuid[], $2::bigint[], $3::text[]) WITH ORDINALITY AS tap (slot_print, dated_at, user_id, position)
LEFT JOIN LATERAL (
  SELECT * FROM early_taps WHERE slot_print = tap.slot_print AND dated_at >= tap.dated_at
  ORDER BY slot_print, dated_at LIMIT 8
) AS early ON true
