-- Deletes purged tombstones' fingerprints. $1 a user, $2 the erasure's time, $3 the row limit.
DELETE FROM purged_removals WHERE ctid = ANY (ARRAY(
  SELECT ctid FROM purged_removals WHERE user_print = fingerprint($1) AND version <= $2
  LIMIT $3::integer FOR UPDATE))
