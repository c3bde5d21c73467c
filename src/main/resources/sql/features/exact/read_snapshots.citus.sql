-- The form of read_snapshots.sql for Citus. One query reads all of a target's rows, so that they come from
-- one snapshot of its worker. A target with any of them has a count.
WITH wanted AS MATERIALIZED (
  SELECT *, now(),
    CASE WHEN key <> '' AND user_id <> '' AND EXISTS (SELECT FROM erasures) THEN key_fingerprint(user_id, key) END AS fingerprint
  FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[], $5::text[], $6::bigint[])
    WITH ORDINALITY AS wanted (target, counter, reservation, user_id, key, buyer, position)
), found AS MATERIALIZED (
  SELECT position, value, held, writes, max_per_user, reservation.amount, reservation.state, reservation.expires_at,
    reservation.ttl_from, reservation.buyer,
    EXISTS (
      SELECT FROM reservations
      WHERE target = count.target AND counter = count.counter AND state = 'held' AND expires_at <= wanted.now AND target = ANY ($1::text[] COLLATE "POSIX")
    ) AS due,
    (SELECT max(delta) FROM addition_keys
     WHERE target = count.target AND counter = count.counter AND wanted.key <> ''
       AND (user_id, key) = (wanted.user_id, wanted.key) AND target = ANY ($1::text[] COLLATE "POSIX")) AS delta,
    (SELECT max(delta) FROM addition_keys
     WHERE target = count.target AND counter = count.counter AND user_id = fingerprint
       AND target = ANY ($1::text[] COLLATE "POSIX")) AS erased_delta,
    CASE WHEN max_per_user IS NULL OR wanted.buyer = 0 THEN 0 ELSE (
      SELECT coalesce(sum(amount), 0) FROM reservations
      WHERE buyer = wanted.buyer AND target = count.target AND counter = count.counter AND state IN ('held', 'confirmed')
        AND target = ANY ($1::text[] COLLATE "POSIX")
    ) + coalesce((
      SELECT amount FROM purchases
      WHERE target = count.target AND counter = count.counter AND buyer = wanted.buyer AND target = ANY ($1::text[] COLLATE "POSIX")), 0) END AS taken
  FROM wanted JOIN count_rows AS count USING (target, counter)
  LEFT JOIN reservations AS reservation
    ON reservation.target = count.target AND reservation.counter = count.counter AND reservation.id = wanted.reservation
      AND reservation.target = ANY ($1::text[] COLLATE "POSIX")
  WHERE count.target = ANY ($1::text[] COLLATE "POSIX")
)
SELECT coalesce(value, 0), coalesce(held, 0), coalesce(writes, 0), coalesce(due, false), now,
  amount, state, expires_at, coalesce(delta, erased_delta), ceil(extract(epoch FROM expires_at - ttl_from))::bigint,
  coalesce(found.buyer, 0), coalesce(max_per_user, 0), least(9007199254740991, coalesce(taken, 0))::bigint
FROM wanted LEFT JOIN found USING (position)
ORDER BY position
