-- The form of read_by_author.sql for Citus.
WITH previous AS MATERIALIZED (
  SELECT coalesce(max(at), 'infinity') AS at FROM comments WHERE id = $3::bigint
), page AS MATERIALIZED (
  SELECT own.* FROM comments AS own, previous
  WHERE user_id = $1 AND counter = $2 AND (own.at, id) < (previous.at, $3)
    AND ($6::boolean OR NOT EXISTS (SELECT FROM target_rows WHERE target = own.target AND type = $5 AND access % 4 >= 2))
  ORDER BY own.at DESC, id DESC
  LIMIT $4::integer
)
SELECT id, user_id, CASE WHEN fits THEN text END AS text, parent, at, replies, edited_at, target, fits
FROM (
  SELECT *, sum(octet_length(text)) OVER (ORDER BY at DESC, id DESC) - octet_length(text) < $7::integer AS fits FROM page
) AS measured
ORDER BY at DESC, id DESC
