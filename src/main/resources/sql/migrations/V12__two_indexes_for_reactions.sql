-- The primary key takes over the list of a user's reactions, which saves each row an index entry.
--
-- Building the key locks the table, so it is done here only if the lock is soon granted, and the work
-- takes a second or two. Every statement works with either set of indexes. The changelog says how to
-- change a table that is left as it is, while it is in use.
DO $$
DECLARE
  usual_timeout text := current_setting('lock_timeout');
BEGIN
  IF pg_relation_size('reaction_rows') < pg_size_bytes('64MB') THEN
    PERFORM set_config('lock_timeout', '2s', true);
    ALTER TABLE reaction_rows
      DROP CONSTRAINT reaction_rows_pkey,
      ADD CONSTRAINT reaction_rows_pkey PRIMARY KEY (user_id, target, group_id) INCLUDE (choice, at);
    DROP INDEX reaction_rows_by_user;
    PERFORM set_config('lock_timeout', usual_timeout, true);
  END IF;
EXCEPTION WHEN dependent_objects_still_exist OR lock_not_available OR deadlock_detected THEN
  NULL;
END
$$;
