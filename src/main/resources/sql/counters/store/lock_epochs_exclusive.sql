-- Waits for the transactions that hold the epochs. New ones queue behind it, so the wait is short.
SELECT pg_advisory_xact_lock(hashtext('tallygate epochs'))
FROM set_config('lock_timeout', '250ms', true)
