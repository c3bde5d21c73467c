-- Waits for the holders of the shared lock. New ones queue behind this, so its timeout is short.
SELECT pg_advisory_xact_lock(hashtext('tallygate epochs'))
FROM set_config('lock_timeout', '250ms', true)
