-- Citus only. One row: whether the worker at host $1 and port $2 answers.
SELECT citus_check_connection_to_node($1, $2)
