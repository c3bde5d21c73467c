-- Keeps a step that is still under way for 15 s more. $1 the job, $2 the turn.
UPDATE jobs SET taken_until = now() + interval '15 seconds' WHERE id = $1 AND turn = $2
