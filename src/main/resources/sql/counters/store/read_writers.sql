-- One row: the transactions that hold the shared lock on erasures now. A lock's number is the low
-- half of its key.
SELECT ARRAY(
  SELECT virtualtransaction FROM pg_locks
  WHERE locktype = 'advisory' AND granted AND objid = (hashtext('tallygate erasures')::bigint & 4294967295)::oid
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))
