-- Lets one transaction at a time change starting values, so that none is added to its count twice.
SELECT pg_advisory_xact_lock(hashtext('tallygate starting values'))
