-- Records a step that failed. It is tried again after 2 s, and 30 failures in a row end the job.
-- $1 the job, $2 the turn, $3 the cause.
UPDATE jobs
SET failures = failures + 1, error = $3, taken_until = now() + interval '2 seconds',
  state = CASE WHEN failures + 1 >= 30 THEN 'failed' ELSE state END,
  argument = CASE WHEN failures + 1 >= 30 THEN '' ELSE argument END, -- it may name a user
  ended_at = CASE WHEN failures + 1 >= 30 THEN now() END
WHERE id = $1 AND turn = $2
