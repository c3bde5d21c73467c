-- Keeps every partition's epoch as it is until this transaction ends.
SELECT pg_advisory_xact_lock_shared(hashtext('tallygate epochs'))
