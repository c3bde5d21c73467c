-- Records a heartbeat. $1 the gateway, $2 the age in ms of the oldest batch in its replay buffer,
-- $3 the changes in that buffer, $4 to $6 the counters for which it records events, trending and a
-- history, $7 the history's time zone, $8 its setting for the number of partitions, or null.
INSERT INTO gateways (id, seen_at, stored_before, kept, events, trending, history, history_zone, partitions)
VALUES ($1, now(), now() - $2::bigint * interval '1 millisecond', $3, $4::integer[], $5::integer[], $6::integer[], $7, $8)
ON CONFLICT (id) DO UPDATE
SET seen_at = excluded.seen_at, stored_before = excluded.stored_before, kept = excluded.kept
