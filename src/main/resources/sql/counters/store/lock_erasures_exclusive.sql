-- Waits for the transactions that are storing changes. It times out quickly, because new ones queue
-- behind this lock.
SELECT pg_advisory_xact_lock(hashtext('tallygate erasures'))
FROM set_config('lock_timeout', '500ms', true)
