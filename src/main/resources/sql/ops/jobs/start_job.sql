-- Starts a job, unless an identical one is waiting for its first step, or its occasion already has
-- a job. $1 kind, $2 argument, $3 occasion or null, $4 its progress counters, at zero; $5 the name of
-- the key that asks for it, or null.
-- Rows: the id of the new or the waiting job; none if the occasion already has a job.
WITH waiting AS (
  SELECT id FROM jobs
  WHERE state = 'running' AND kind = $1 AND argument = $2 AND turn = 0 AND $3::text IS NULL
    AND (SELECT key_name FROM job_starters WHERE job = id) IS NOT DISTINCT FROM $5::text
  LIMIT 1
), started AS (
  INSERT INTO jobs (kind, argument, occasion, progress)
  SELECT $1, $2, $3, $4::jsonb WHERE NOT EXISTS (SELECT FROM waiting)
  ON CONFLICT (occasion) DO NOTHING
  RETURNING id
), attributed AS (
  INSERT INTO job_starters SELECT id, $5::text FROM started WHERE $5::text IS NOT NULL
)
SELECT id FROM waiting UNION ALL SELECT id FROM started
