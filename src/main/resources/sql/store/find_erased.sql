-- $1 users, $2 the times of their changes.
-- Rows: each change that is no later than its user's erasure: its position from 1, and that time.
SELECT position::integer, found.at
FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY AS change (user_id, at, position),
LATERAL (SELECT at FROM erasures WHERE user_print = fingerprint(change.user_id) OFFSET 0) AS found
WHERE change.at <= found.at
