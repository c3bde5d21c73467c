-- Lets one gateway at a time migrate behind a pooler. The lock lasts until the transaction ends.
SELECT pg_advisory_xact_lock(hashtext('tallygate migrations'))
