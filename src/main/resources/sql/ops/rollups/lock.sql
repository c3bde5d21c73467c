-- Lets one transaction at a time compute rollups, so that an older sum never replaces a newer one.
-- It gets a longer timeout, because a user can own a great many targets.
-- One row: whether it has the lock. Unless $1, it does not wait for it.
SELECT CASE WHEN $1::boolean THEN pg_advisory_xact_lock(hashtext('tallygate rollups')) IS NOT NULL
            ELSE pg_try_advisory_xact_lock(hashtext('tallygate rollups')) END,
  set_config('statement_timeout', '20s', true)
