-- Lets this transaction sort in memory, and run and wait for its client for as long as the files
-- take. It goes through pg_settings because transaction_timeout exists only from PostgreSQL 17.
SELECT set_config(name, CASE name WHEN 'work_mem' THEN '64MB' ELSE '0' END, true) FROM pg_settings
WHERE name IN ('work_mem', 'jit', 'statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')
