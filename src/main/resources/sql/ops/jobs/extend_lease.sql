-- Extends the lease of a running step to 15 s from now. $1 the job, $2 the turn.
UPDATE jobs SET taken_until = now() + interval '15 seconds' WHERE id = $1 AND turn = $2
