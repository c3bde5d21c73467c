-- Records a step that failed. It is tried again after 2 s, and 30 failures in a row end the job.
-- $1 the job, $2 the turn, $3 the cause; $4 whether the job may end that way.
UPDATE jobs
SET failures = failures + 1, error = $3, taken_until = now() + interval '2 seconds',
  state = CASE WHEN $4::boolean AND failures + 1 >= 30 THEN 'failed' ELSE state END,
  ended_at = CASE WHEN $4::boolean AND failures + 1 >= 30 THEN now() END
WHERE id = $1 AND turn = $2
