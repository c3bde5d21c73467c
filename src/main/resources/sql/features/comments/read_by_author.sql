-- Rows: a page of a user's comments, newest first. $1 the user, $2 a counter, $3 the last id of the
-- previous page, $4 the row limit, $5 the counter's type, $6 whether to include those on hidden and
-- deleted targets, $7 a limit on the bytes of text. Rows beyond that limit come without their text, and
-- with `fits` false.
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, edited_at, target, fits
FROM (
  SELECT *, sum(octet_length(text)) OVER (ORDER BY at DESC, id DESC) - octet_length(text) < $7::integer AS fits
  FROM (
    SELECT * FROM (
      SELECT * FROM comments
      WHERE user_id = $1 AND (counter = $2) IS TRUE -- IS TRUE keeps the indexes by target out of the plan
        AND (at, id) < (coalesce((SELECT at FROM comments WHERE id = $3::bigint), 'infinity'), $3)
      ORDER BY at DESC, id DESC OFFSET 0
    ) AS own
    WHERE $6::boolean OR NOT EXISTS (
      SELECT FROM target_rows WHERE target = own.target AND type = $5 AND access % 4 >= 2 OFFSET 0)
    ORDER BY at DESC, id DESC
    LIMIT $4::integer
  ) AS page
) AS measured
ORDER BY at DESC, id DESC
