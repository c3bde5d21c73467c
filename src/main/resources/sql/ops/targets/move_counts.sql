-- Moves what no row accounts for, from target $2 of type $1 to target $3: tallies, and the imported
-- starting values of reactions. The gains of tallies and comments go along. A repeat finds nothing.
WITH tallies AS (
  DELETE FROM count_rows
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1 AND kind = 'tally'))
  RETURNING counter, value
), starts AS (
  DELETE FROM imported_counts
  WHERE target = $2 AND counter = ANY (ARRAY(SELECT id FROM counters WHERE type_id = $1 AND kind = 'reaction'))
  RETURNING counter, start
), recorded AS (
  INSERT INTO imported_counts AS stored (target, counter, start, listed)
  SELECT $3::text, counter, start, 0 FROM starts WHERE start <> 0
  ON CONFLICT (target, counter) DO UPDATE SET start = stored.start + excluded.start
), others AS (
  SELECT ARRAY(SELECT id FROM counters WHERE type_id = $1 AND kind IN ('tally', 'comments')) AS ids
), hours AS (
  DELETE FROM hourly_gains
  WHERE target = $2 AND counter = ANY ((SELECT ids FROM others)::integer[])
  RETURNING counter, hour, gain
), periods AS (
  DELETE FROM recent_gains
  WHERE target = $2 AND counter = ANY ((SELECT ids FROM others)::integer[])
    AND period = ANY (ARRAY(
      SELECT floor(extract(epoch FROM now()) / 300)::integer + step FROM generate_series(-146, 1) AS step))
  RETURNING counter, period, gain
), days AS (
  DELETE FROM daily_gains WHERE target = $2 AND counter = ANY ((SELECT ids FROM others)::integer[])
  RETURNING counter, day, gain
), moved_days AS (
  INSERT INTO daily_gains AS stored (counter, day, gain, target) SELECT *, $3::text FROM days
  ON CONFLICT (target, counter, day) DO UPDATE SET gain = stored.gain + excluded.gain
), moved_hours AS (
  INSERT INTO hourly_gains AS stored (counter, hour, gain, target) SELECT *, $3::text FROM hours
  ON CONFLICT (counter, hour, target) DO UPDATE SET gain = stored.gain + excluded.gain
), moved_periods AS (
  INSERT INTO recent_gains AS stored (counter, period, gain, target) SELECT *, $3::text FROM periods
  ON CONFLICT (counter, period, target) DO UPDATE SET gain = stored.gain + excluded.gain
)
INSERT INTO count_rows AS stored (target, type, counter, value)
SELECT $3::text, $1, * FROM (SELECT * FROM tallies UNION ALL SELECT * FROM starts) AS moved
WHERE value <> 0 ORDER BY counter
ON CONFLICT (target, counter) DO UPDATE
SET value = greatest(-9007199254740991, least(stored.value + excluded.value, 9007199254740991))
