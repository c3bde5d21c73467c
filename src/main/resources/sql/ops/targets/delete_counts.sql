-- Deletes the counts of target $2 of type $1, with their starting values, shares, places and gains.
WITH counted AS (
  DELETE FROM count_rows WHERE target = $2 AND type = $1
), imported AS (
  DELETE FROM imported_counts WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
), shared AS (
  DELETE FROM shard_counts WHERE shard = ANY (ARRAY(SELECT unnest(shards) FROM layouts WHERE target = $2 AND type = $1))
), ranked AS (
  DELETE FROM top_rows WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
), daily AS (
  DELETE FROM daily_gains WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
), hourly AS (
  DELETE FROM hourly_gains
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
)
DELETE FROM recent_gains
WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1))
  AND period = ANY (ARRAY(
      SELECT floor(extract(epoch FROM now()) / 300)::integer + step FROM generate_series(-146, 1) AS step))
