-- The form of reacted_to.sql for Citus. Each shard gives its own newest rows.
SELECT at, target, coalesce((
  SELECT access FROM target_rows WHERE target = reaction_rows.target AND type = counters.type_id), 0)
FROM reaction_rows JOIN counters ON counters.id = choice
WHERE user_id = $1 AND choice = $2 AND choice > 0 AND (at, target) < ($3::bigint, $4::text)
ORDER BY at DESC, target DESC LIMIT $5::integer
