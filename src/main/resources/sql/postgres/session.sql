-- Sets up a new connection.

SET search_path = tallygate;
SET default_transaction_isolation = 'read committed';

-- A frozen or vanished gateway must not keep its locks.
SET idle_in_transaction_session_timeout = '3s';
SET tcp_user_timeout = '10s';
SET statement_timeout = '10s';

-- Every statement walks an index from a short array. Its plan is made once, often while the tables
-- are still empty, so the planner is left no choice that would be slow when they are large.
-- For the same reason, reads join through LATERAL (… OFFSET 0), and updates are upserts: that keeps
-- the array on the outside of the loop.
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SET enable_bitmapscan = off;
SET enable_sort = off;
SET jit = off;
