-- Deletes what is left of purged tombstones. $1 a user, $2 the latest time, $3 the most rows.
DELETE FROM purged_removals WHERE ctid = ANY (ARRAY(
  SELECT ctid FROM purged_removals WHERE user_print = fingerprint($1) AND version <= $2
  LIMIT $3::integer FOR UPDATE))
