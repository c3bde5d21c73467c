-- Creates carts. The counts of their lines must be locked. $1 ids, sorted, $2 expiry times in ms since
-- 1970, $3 TTLs in seconds, $4 states, $5 buyers; the lines' $6 counters, $7 targets and $8 amounts, each
-- joined by line breaks.
INSERT INTO carts (id, expires_at, ttl_seconds, state, buyer, counters, targets, amounts)
SELECT id, timestamptz 'epoch' + expiry * interval '1 millisecond', ttl, state, buyer,
  string_to_array(counters, E'\n')::integer[], string_to_array(targets, E'\n'), string_to_array(amounts, E'\n')::bigint[]
FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::text[])
  AS written (id, expiry, ttl, state, buyer, counters, targets, amounts)
