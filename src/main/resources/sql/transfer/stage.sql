-- Sets up a session for an import. Its tables go when it ends.
SET work_mem = '64MB';
SET statement_timeout = 0;
SET jit = off;

CREATE TEMPORARY TABLE read_reactions (
  line bigint, at bigint, file integer, counter integer, group_id integer,
  target text COLLATE "C", user_id text COLLATE "C");
CREATE TEMPORARY TABLE read_counts (line bigint, value bigint, counter integer, target text COLLATE "C");
