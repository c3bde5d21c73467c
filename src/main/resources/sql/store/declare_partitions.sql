-- Creates $1 partitions if there are none. One row: how many there are.
WITH created AS (
  INSERT INTO partitions (id)
  SELECT generate_series(0, $1::integer - 1)
  WHERE NOT EXISTS (SELECT FROM partitions)
  RETURNING id
)
SELECT ((SELECT count(*) FROM created) + (SELECT count(*) FROM partitions))::integer
