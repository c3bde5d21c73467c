-- $1 target, $2 counter, $3 a thread, $4 the last id of the page before, $5 the most rows, $6 the
-- bytes of text after which rows no longer fit, and come without theirs.
-- Rows: its live replies, oldest first.
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, fits
FROM (
  SELECT *, sum(length) OVER (ORDER BY id) - length < $6::integer AS fits
  FROM (
    -- The range on parent keeps the primary key, which has the same order, from being walked.
    SELECT *, octet_length(text) AS length FROM comments
    WHERE target = $1 AND counter = $2 AND listed AND (parent, id) > ($3::bigint, $4::bigint) AND parent <= $3
    ORDER BY parent, id
    LIMIT $5::integer
  ) AS page
) AS measured
ORDER BY id
