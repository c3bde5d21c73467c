-- A psql script that fills an empty database with likes of posts, and with their counts.
--
-- :likes      each by a user of its own, whose id sorts among those of the load
-- :targets    posts that share them evenly; ids are 1 to that number
-- :collected  more posts, each liked by the one user "collector"
-- :counter, :type, :group  the numeric ids of the like counter, its type and its group
--
-- Rows come in the order of the primary key, and the indexes are built afterwards.
SET search_path = tallygate;
SET maintenance_work_mem = '2GB';
SELECT (extract(epoch FROM now() - interval '1 hour') * 1e6)::bigint AS earlier \gset

BEGIN;
SELECT string_agg(indexdef, ';') AS create_indexes,
  'DROP INDEX ' || string_agg(indexname, ',') AS drop_indexes,
  (SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = 'reaction_rows_pkey') AS key
FROM pg_indexes WHERE tablename = 'reaction_rows' AND indexname <> 'reaction_rows_pkey' \gset
:drop_indexes;
ALTER TABLE reaction_rows DROP CONSTRAINT reaction_rows_pkey;

INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at)
SELECT (1000000000 + n * (3294967296 / :likes))::text || '-0-0', n % :targets + 1,
  :group, :counter, :earlier + n, :earlier + n
FROM (SELECT generate_series(0, :likes - 1) AS n) AS numbers;

INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at)
SELECT 'collector', :targets + n, :group, :counter, :earlier + n, :earlier + n
FROM generate_series(1, :collected) AS n;

INSERT INTO count_rows (target, counter, type, value)
SELECT n::text COLLATE "C", :counter, :type,
  CASE WHEN n > :targets THEN 1 ELSE (:likes + :targets - n) / :targets END
FROM generate_series(1, :targets + :collected) AS n
ORDER BY 1;

ALTER TABLE reaction_rows ADD :key;
:create_indexes;
COMMIT;

-- Otherwise the server would catch up on these during a timed run.
VACUUM (ANALYZE) reaction_rows, count_rows;
CHECKPOINT;
