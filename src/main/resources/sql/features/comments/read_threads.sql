-- $1 target, $2 counter, $3 the last id of the page before, $4 the most rows, $5 the bytes of text
-- after which rows no longer fit, and come without theirs.
-- Rows: top-level comments, newest first.
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, fits
FROM (
  SELECT *, sum(length) OVER (ORDER BY id DESC) - length < $5::integer AS fits
  FROM (
    -- The range on parent keeps the primary key, which has the same order, from being walked.
    SELECT *, coalesce(octet_length(text), 0) AS length FROM comments
    WHERE target = $1 AND counter = $2 AND listed AND parent >= 0 AND (parent, id) < (0, $3::bigint)
    ORDER BY parent DESC, id DESC
    LIMIT $4::integer
  ) AS page
) AS measured
ORDER BY id DESC
