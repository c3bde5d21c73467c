-- $1 users, $2 groups, $3 targets.
-- Rows: each tap that meets a purged removal: its position from 1, and the time of the removal.
SELECT position::integer, found.version
FROM unnest($1::text[], $2::integer[], $3::text[]) WITH ORDINALITY AS tap (user_id, group_id, target, position),
LATERAL (
  SELECT version FROM purged_removals
  WHERE user_print = fingerprint(tap.user_id)
    AND slot_print = fingerprint(tap.group_id::text || ' ' || tap.target)
  OFFSET 0
) AS found
