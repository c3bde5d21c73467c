-- Citus only. Finishes the two-phase commits that a crash has cut off, which Citus itself does only once
-- a minute.
SELECT recover_prepared_transactions()
