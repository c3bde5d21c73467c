-- Records the first use of idempotency keys, whose counts must be locked.
-- $1 targets, $2 counters, $3 users, $4 keys, $5 deltas; $6 the time.
INSERT INTO addition_keys (target, counter, user_id, key, delta, at)
SELECT *, $6::bigint FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::bigint[])
RETURNING counter -- without this, Citus would use COPY, whose errors lose their SQLSTATE
