-- Lets this transaction stay idle, and keep its lock, while the replica ranks a window.
SELECT set_config('idle_in_transaction_session_timeout', '7s', true)
