-- Rows: a page of a thread's replies, oldest first. $1 target, $2 counter, $3 the thread, $4 the
-- last id of the previous page, $5 the row limit, $6 a limit on the bytes of text. Rows beyond that
-- limit come without their text, and with `fits` false.
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, edited_at, fits
FROM (
  SELECT *, sum(length) OVER (ORDER BY at, id) - length < $6::integer AS fits
  FROM (
    SELECT *, octet_length(text) AS length FROM comments
    WHERE target = $1 AND counter = $2 AND listed AND parent = $3
      AND (at, id) > (coalesce((SELECT at FROM comments WHERE id = $4::bigint AND target = $1), '-infinity'), $4)
    ORDER BY at, id
    LIMIT $5::integer
  ) AS page
) AS measured
ORDER BY at, id
