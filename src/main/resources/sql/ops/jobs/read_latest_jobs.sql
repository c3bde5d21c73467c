-- Rows: the $1 newest jobs, and the $1 that have been running longest; the newest first.
SELECT *, (SELECT key_name FROM job_starters WHERE job = id) AS started_by FROM jobs
WHERE id = ANY (
  ARRAY(SELECT id FROM jobs ORDER BY started_at DESC LIMIT $1::integer)
  || ARRAY(SELECT id FROM jobs WHERE state = 'running' ORDER BY started_at LIMIT $1::integer))
ORDER BY started_at DESC, id
