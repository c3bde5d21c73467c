-- Drops an import's cursors and tables, and ends its last transaction, which may have failed.
ROLLBACK AND CHAIN;
CLOSE ALL;
DISCARD TEMP;
COMMIT;
