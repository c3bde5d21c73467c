-- Waits until no other import is storing. The lock lasts until unstage.sql, or the session's end.
SET LOCAL lock_timeout = 0;
SELECT pg_advisory_lock(hashtext('tallygate imports'));
