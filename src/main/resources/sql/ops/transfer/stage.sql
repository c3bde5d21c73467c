-- Begins an import's first transaction, and creates the tables that take its rows.
BEGIN ISOLATION LEVEL READ COMMITTED;
SET LOCAL work_mem = '64MB';
SET LOCAL jit = off;

CREATE TEMPORARY TABLE read_reactions (
  line bigint, at bigint, file integer, counter integer, group_id integer,
  target text COLLATE "C", user_id text COLLATE "C");
CREATE TEMPORARY TABLE read_counts (line bigint, value bigint, counter integer, target text COLLATE "C");
