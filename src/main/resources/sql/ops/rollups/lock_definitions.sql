-- Lets one transaction at a time declare rollups.
SELECT pg_advisory_xact_lock(hashtext('tallygate rollup definitions'))
