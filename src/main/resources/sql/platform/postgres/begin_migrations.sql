-- Makes the gateways behind a pooler take turns at migrating, each until its transaction ends.
SELECT pg_advisory_xact_lock(hashtext('tallygate migrations'))
