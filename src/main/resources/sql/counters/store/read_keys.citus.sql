-- The form of read_keys.sql for Citus.
WITH given AS MATERIALIZED (
  SELECT * FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[])
    WITH ORDINALITY AS given (target, counter, user_id, key, position)
), erased AS MATERIALIZED (
  SELECT *, key_fingerprint(user_id, key) AS fingerprint FROM given
  WHERE user_id <> '' AND (SELECT count(*) > 0 FROM (SELECT FROM erasures LIMIT 1) AS any_erasure)
), named AS MATERIALIZED (
  SELECT position, delta FROM given JOIN addition_keys AS stored USING (target, counter, user_id, key)
  WHERE stored.target = ANY ($1::text[] COLLATE "POSIX")
), fingerprinted AS MATERIALIZED (
  SELECT position, delta FROM erased JOIN addition_keys AS stored USING (target, counter)
  WHERE stored.user_id = fingerprint AND stored.target = ANY ($1::text[] COLLATE "POSIX")
)
SELECT position::integer, counter, user_id, key, coalesce(named.delta, fingerprinted.delta)
FROM named FULL JOIN fingerprinted USING (position) JOIN given USING (position)
