-- Adds up one page of counts. $1, $2 the last target and counter of the previous page; $3 the page
-- size; $4 how many top targets to return.
-- Rows: one for each counter in the page, with its largest counts and the page's last key.
WITH page AS MATERIALIZED (
  SELECT target, counter, value FROM count_rows
  WHERE (target, counter) > ($1::text, $2::integer)
  ORDER BY target, counter LIMIT $3::integer
), sums AS MATERIALIZED (
  SELECT counter, count(*) AS counted, sum(value)::text AS total,
    count(*) FILTER (WHERE value <> 0) AS targets,
    coalesce((array_agg(target ORDER BY value DESC, target) FILTER (WHERE value > 0))[1:$4::integer], '{}') AS top_targets,
    coalesce((array_agg(value ORDER BY value DESC, target) FILTER (WHERE value > 0))[1:$4::integer], '{}') AS top_counts
  FROM page GROUP BY counter
), edge AS MATERIALIZED (
  SELECT target AS last_target, counter AS last_counter FROM page
  ORDER BY target DESC, counter DESC LIMIT 1
)
SELECT * FROM sums, edge
