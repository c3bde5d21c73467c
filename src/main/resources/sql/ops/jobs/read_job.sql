-- $1 a job's id. Rows: that job, if it is known.
SELECT * FROM jobs WHERE id = $1
