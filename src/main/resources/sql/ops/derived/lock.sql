-- Lets one transaction at a time refresh the derived data of the queue $1. It gets a longer timeout,
-- because a user can own a great many targets.
-- One row: whether it has the lock. Unless $2, it does not wait for it.
SELECT CASE WHEN $2::boolean THEN pg_advisory_xact_lock(hashtext('tallygate ' || $1::text)) IS NOT NULL
            ELSE pg_try_advisory_xact_lock(hashtext('tallygate ' || $1::text)) END,
  set_config('statement_timeout', '20s', true)
