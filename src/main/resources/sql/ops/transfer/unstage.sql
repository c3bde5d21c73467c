-- Drops an import's cursors, tables and lock, and ends its last transaction, which may have failed.
ROLLBACK AND CHAIN;
CLOSE ALL;
DISCARD TEMP;
SELECT pg_advisory_unlock_all();
COMMIT;
