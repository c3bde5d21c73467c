-- One row: whether this server is the coordinator; the number of its workers; those that cannot be
-- reached, or null; and whether the rows are on the workers.
SELECT citus_is_coordinator() OR count(*) = 0, count(*),
  string_agg(nodename || ':' || nodeport, ', ') FILTER (WHERE NOT citus_check_connection_to_node(nodename, nodeport)),
  EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = 'tallygate.count_rows'::regclass)
FROM pg_dist_node WHERE groupid <> 0 AND noderole = 'primary' AND isactive
