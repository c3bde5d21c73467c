-- One row: the number of jobs that failed in the last 24 hours, or that are running but keep failing.
SELECT (SELECT count(*) FROM jobs WHERE state = 'failed' AND ended_at > now() - interval '24 hours')
  + (SELECT count(*) FROM jobs WHERE state = 'running' AND failures >= 30)
