-- Rows: a page of top-level comments, newest first. $1 target, $2 counter, $3 the last id of the
-- previous page, $4 the row limit, $5 a limit on the bytes of text. Rows beyond that limit come
-- without their text, and with `fits` false.
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, edited_at, fits
FROM (
  SELECT *, sum(length) OVER (ORDER BY at DESC, id DESC) - length < $5::integer AS fits
  FROM (
    SELECT *, coalesce(octet_length(text), 0) AS length FROM comments
    WHERE target = $1 AND counter = $2 AND listed AND parent = 0
      AND (at, id) < (coalesce((SELECT at FROM comments WHERE id = $3::bigint AND target = $1), 'infinity'), $3)
    ORDER BY at DESC, id DESC
    LIMIT $4::integer
  ) AS page
) AS measured
ORDER BY at DESC, id DESC
