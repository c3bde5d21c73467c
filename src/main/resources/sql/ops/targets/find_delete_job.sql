-- $1 the argument of a delete job. Rows: one if that job is running, else none.
SELECT FROM jobs WHERE state = 'running' AND kind = 'delete' AND argument = $1
