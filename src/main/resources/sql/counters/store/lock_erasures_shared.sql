-- Lets an erase, a deletion or a backfill wait for this transaction. If $1, it also keeps tombstones
-- from being purged.
SELECT pg_advisory_xact_lock_shared(hashtext('tallygate erasures')),
  CASE WHEN $1::boolean THEN pg_advisory_xact_lock_shared(hashtext('tallygate tombstones')) END
