-- Lets one transaction recount at a time, so that no correction is made twice. It gets a longer
-- timeout, because a target can have many millions of rows.
SELECT pg_advisory_xact_lock(hashtext('tallygate recount')),
  set_config('statement_timeout', '20s', true)
