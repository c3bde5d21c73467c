-- Makes an import of totals wait for this transaction.
SELECT pg_advisory_xact_lock_shared(hashtext('tallygate starting values'))
