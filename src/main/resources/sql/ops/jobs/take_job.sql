-- Leases a job's next step for 15 s. Only the oldest running job of each kind is eligible. Jobs
-- that keep failing come after the others, and take turns among themselves.
-- $1 the kinds that this gateway knows. Rows: the job, if one is free.
UPDATE jobs
SET turn = turn + 1, taken_until = now() + interval '15 seconds'
WHERE state = 'running' AND taken_until < now() AND id = (
  SELECT id
  FROM (
    SELECT DISTINCT ON (kind) id, taken_until FROM jobs
    WHERE state = 'running' AND kind = ANY ($1::text[])
    ORDER BY kind, CASE WHEN failures >= 30 THEN taken_until END NULLS FIRST, started_at, id
  ) AS oldest
  ORDER BY taken_until
  LIMIT 1)
RETURNING *, (SELECT key_name FROM job_starters WHERE job = id) AS started_by
