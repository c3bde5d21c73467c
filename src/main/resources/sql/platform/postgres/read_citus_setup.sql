-- One row: whether the database has the extension citus, and whether its tables are distributed already.
SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus'), to_regclass('tallygate.deferred_changes') IS NOT NULL
