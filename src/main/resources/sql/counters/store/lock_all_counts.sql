-- Citus only. Until this transaction ends, no other gets to add_to_counts.citus.sql.
SELECT pg_advisory_xact_lock(hashtext('tallygate counts'))
