-- Waits for the transactions that are storing changes. New ones queue behind it, so the wait is short.
SELECT pg_advisory_xact_lock(hashtext('tallygate erasures'))
FROM set_config('lock_timeout', '500ms', true)
