-- Lets one transaction at a time declare derivations.
SELECT pg_advisory_xact_lock(hashtext('tallygate derivations'))
