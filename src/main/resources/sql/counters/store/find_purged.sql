-- $1 users, $2 the times of their taps, $3 groups, $4 targets.
-- Rows: each tap that is no later than a purged removal: its position from 1, and that time.
SELECT position::integer, found.version
FROM unnest($1::text[], $2::bigint[], $3::integer[], $4::text[])
  WITH ORDINALITY AS tap (user_id, at, group_id, target, position),
LATERAL (
  SELECT version FROM purged_removals
  WHERE user_print = fingerprint(tap.user_id)
    AND slot_print = fingerprint(tap.group_id::text || ' ' || tap.target)
  OFFSET 0
) AS found
WHERE tap.at <= found.version
