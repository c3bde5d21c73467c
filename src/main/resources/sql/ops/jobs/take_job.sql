-- Leases a job's next step for 15 s. Only the oldest running job of each kind is eligible. Jobs
-- that keep failing come after the others, and take turns among themselves.
-- $1 the kinds that this gateway knows. Rows: the job, if one is free.
UPDATE jobs
SET turn = turn + 1, taken_until = now() + interval '15 seconds'
WHERE state = 'running' AND taken_until < now() AND id = (
  SELECT id
  FROM unnest($1::text[]) AS known (kind), LATERAL (
    (SELECT id, taken_until FROM jobs
     WHERE state = 'running' AND kind = known.kind AND failures < 30 ORDER BY started_at, id LIMIT 1)
    UNION ALL
    (SELECT id, taken_until FROM jobs
     WHERE state = 'running' AND kind = known.kind AND failures >= 30 ORDER BY taken_until LIMIT 1)
    LIMIT 1
  ) AS oldest
  ORDER BY taken_until
  LIMIT 1)
RETURNING *, (SELECT key_name FROM job_starters WHERE job = id) AS started_by
