-- $1 where to stop counting. One row: the number of counts, which is at least that of the targets.
SELECT count(*) FROM (SELECT FROM count_rows LIMIT $1::integer) AS counts
