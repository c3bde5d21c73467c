-- Citus only. Rows: the id and the changes of the next $2 rows after the id $1, or fewer if they are large.
SELECT id, changes FROM (
  SELECT *, sum(size) OVER (ORDER BY id) - size AS before
  FROM (SELECT * FROM deferred_changes WHERE id > $1 ORDER BY id LIMIT $2::integer) AS page
) AS measured
WHERE before < $2 ORDER BY id
