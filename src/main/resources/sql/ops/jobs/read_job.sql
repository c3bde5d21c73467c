-- $1 a job's id. Rows: that job, if it is known.
SELECT *, (SELECT key_name FROM job_starters WHERE job = id) AS started_by FROM jobs WHERE id = $1
