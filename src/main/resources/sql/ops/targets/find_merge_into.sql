-- One row: whether a job that started before job $3 is still merging something into target $2 of type $1.
SELECT EXISTS (
  SELECT FROM jobs
  WHERE state = 'running' AND kind = 'mergeTargets' AND started_at < (SELECT started_at FROM jobs WHERE id = $3)
    AND split_part(argument, E'\n', 2) = $1::integer::text AND split_part(argument, E'\n', 4) = $2)
