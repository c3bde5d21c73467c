-- Begins an import's first transaction, and creates the tables that take its rows.
BEGIN ISOLATION LEVEL READ COMMITTED;

-- `is_own` is true for a row that was exported from this database.
CREATE TEMPORARY TABLE read_reactions (
  line bigint, at bigint, file integer, counter integer, group_id integer, is_own boolean,
  target text COLLATE "C", user_id text COLLATE "C");
CREATE TEMPORARY TABLE read_counts (line bigint, value bigint, counter integer, target text COLLATE "C");
CREATE TEMPORARY TABLE read_comments (
  line bigint, counter integer, target text COLLATE "C", comment_id text COLLATE "C", parent_id text COLLATE "C",
  user_id text, at bigint, text text);

-- The replies whose parent an earlier import stored, with the id of that parent's thread.
CREATE TEMPORARY TABLE stored_parents (line bigint, thread bigint);
-- Each comment's id, and the id that its replies get as their parent.
CREATE TEMPORARY TABLE comment_ids (line bigint, id bigint, thread bigint, is_new boolean);
