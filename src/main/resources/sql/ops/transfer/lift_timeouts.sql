-- Lets this transaction run, and wait for its client, for as long as the files take.
-- It goes through pg_settings because transaction_timeout exists only from PostgreSQL 17.
SELECT set_config(name, '0', true) FROM pg_settings
WHERE name IN ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')
