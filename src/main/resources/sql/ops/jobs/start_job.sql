-- Starts a job, unless its occasion already has one. $1 kind, $2 argument, $3 occasion or null, $4 its
-- progress counters, at zero; $5 the name of the key that asks for it, or null; $6 whether an identical
-- job that is waiting for its first step will do instead.
-- Rows: the id of the new or the waiting job; none if the occasion already has a job.
--
-- Jobs run in the order of their start, so that is read from the clock, under the caller's locks.
WITH waiting AS (
  SELECT id FROM jobs
  WHERE $6::boolean AND state = 'running' AND kind = $1 AND argument = $2 AND turn = 0
    AND (SELECT key_name FROM job_starters WHERE job = id) IS NOT DISTINCT FROM $5::text
  LIMIT 1
), started AS (
  INSERT INTO jobs (kind, argument, occasion, progress, started_at)
  SELECT $1, $2, $3::text, $4::jsonb, clock_timestamp() WHERE NOT EXISTS (SELECT FROM waiting)
  ON CONFLICT (occasion) DO NOTHING
  RETURNING id
), attributed AS (
  INSERT INTO job_starters SELECT id, $5::text FROM started WHERE $5::text IS NOT NULL
)
SELECT id FROM waiting UNION ALL SELECT id FROM started
