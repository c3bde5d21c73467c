-- Citus only. Rows: those of the targets $1 that are on one of the worker groups $2, or, if $3, that have
-- changes waiting for their worker.
SELECT target FROM unnest($1::text[]) AS target
WHERE EXISTS (
    SELECT FROM pg_dist_placement
    WHERE shardid = get_shard_id_for_distribution_column('count_rows', target) AND groupid = ANY ($2::integer[]))
  OR ($3::boolean AND EXISTS (SELECT FROM deferred_changes AS waiting WHERE waiting.target = target.target))
