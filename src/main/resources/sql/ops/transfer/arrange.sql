-- Keeps each user's latest row in each group, and opens the cursors `reactions` and `counts`. They
-- are WITH HOLD, so reading them keeps no snapshot open, and does not hold up vacuum.
--
-- One index of reaction_rows is ordered by user and the other by target, so no order suits both.
-- Reactions come in chunks of neighbouring users, whose index pages stay in memory, and by target
-- within a chunk. Each count is then updated once per chunk, rather than once per batch.
CREATE TEMPORARY TABLE distinct_reactions AS
SELECT row_number() OVER (ORDER BY user_id) / 500000 AS chunk, *
FROM (
  SELECT DISTINCT ON (user_id, target, group_id) * FROM read_reactions
  ORDER BY user_id, target, group_id, at DESC, counter
) AS latest;

DROP TABLE read_reactions;

DECLARE reactions NO SCROLL CURSOR WITH HOLD FOR
SELECT file, line, counter, target, user_id, at FROM distinct_reactions
ORDER BY chunk, target, counter, at;

-- Every count that either kind of file names. Its line and value are null if the counts file does not.
-- A database's own export lists live reactions too, which no imported total included.
DECLARE counts NO SCROLL CURSOR WITH HOLD FOR
SELECT line, counter, target, value, coalesce(listed, 0)
FROM (SELECT DISTINCT ON (target, counter) * FROM read_counts ORDER BY target, counter, line) AS given
FULL JOIN (SELECT target, counter, count(*) AS listed FROM distinct_reactions WHERE NOT is_own GROUP BY 1, 2) AS reacted
  USING (target, counter);
