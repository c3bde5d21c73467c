-- Rows: a page of top-level comments, most liked first and then newest. $1 target, $2 counter, $3 and $4
-- the likes and id of the last comment of the previous page, $5 the row limit, $6 a limit on the bytes of
-- text. Rows beyond that limit come without their text, and with `fits` false.
--
-- Only comments with likes are in the index by likes. The others follow from the index by time.
WITH previous AS MATERIALIZED (
  SELECT coalesce((SELECT at FROM comments WHERE id = $4::bigint AND target = $1), 'infinity') AS at
), liked AS MATERIALIZED (
  SELECT * FROM comments
  WHERE target = $1 AND counter = $2 AND listed AND parent = 0 AND likes > 0
    AND (likes, at, id) < ($3::bigint, (SELECT at FROM previous), $4)
  ORDER BY likes DESC, at DESC, id DESC
  LIMIT $5::integer
), page AS (
  SELECT * FROM liked
  UNION ALL
  (SELECT * FROM comments
   WHERE target = $1 AND counter = $2 AND listed AND parent = 0 AND likes = 0
     AND (at, id) < (CASE $3 WHEN 0 THEN (SELECT at FROM previous) ELSE 'infinity' END, $4)
   ORDER BY at DESC, id DESC
   LIMIT $5 - (SELECT count(*) FROM liked))
)
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, edited_at, likes, fits
FROM (
  SELECT *, sum(length) OVER (ORDER BY likes DESC, at DESC, id DESC) - length < $6::integer AS fits
  FROM (SELECT *, coalesce(octet_length(text), 0) AS length FROM page) AS sized
) AS measured
ORDER BY likes DESC, at DESC, id DESC
