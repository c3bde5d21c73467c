-- Records a finished step, unless another gateway has taken the job over. $1 the job, $2 the turn,
-- $3 the next position or null if done, $4 the progress counters, $5 the delay in ms.
UPDATE jobs
SET position = coalesce($3, position), progress = $4::jsonb, failures = 0, error = NULL,
  taken_until = now() + $5::bigint * interval '1 millisecond',
  state = CASE WHEN $3::text IS NULL THEN 'done' ELSE state END,
  argument = CASE WHEN $3::text IS NULL THEN '' ELSE argument END, -- it may name a user
  ended_at = CASE WHEN $3::text IS NULL THEN now() END
WHERE id = $1 AND turn = $2
