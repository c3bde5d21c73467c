-- A psql script that fills an empty database with likes of posts of every size, and with their counts.
-- webdis-seed-skewed.lua does the same for Webdis.
--
-- :targets  posts, whose ids are 1 to that number
-- :most     post r has :most / r^1.5 likes by strangers, and at least one
-- :counter, :type, :group  the numeric ids of the like counter, its type and its group
--
-- Each of the 2,500 fans has also liked 80 posts, which are those that {liked} in traffic.lua draws.
SET search_path = tallygate;
SET work_mem = '1GB';
SELECT (extract(epoch FROM now() - interval '1 hour') * 1e6)::bigint AS earlier \gset

INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at)
SELECT user_id, post, :group, :counter, :earlier + n, :earlier + n
FROM (
  SELECT n || '-earlier-' || post AS user_id, post, n
  FROM generate_series(1, :targets) AS post,
    generate_series(1, greatest(1, (:most / post ^ 1.5)::integer)) AS n
  UNION ALL
  SELECT 'member-' || fan, 101 + (fan + 25 * n) % 2000, n
  FROM generate_series(1, 2500) AS fan, generate_series(1, 80) AS n
) AS likes
ORDER BY user_id COLLATE "C";

INSERT INTO count_rows (target, counter, type, value)
SELECT target, :counter, :type, count(*) FROM reaction_rows GROUP BY target;

-- Otherwise the server would catch up on these during a timed run.
VACUUM (ANALYZE) reaction_rows, count_rows;
CHECKPOINT;
