-- Overwrites rows that this transaction has claimed.
-- $1 users, $2 targets, $3 groups, $4 choices, $5 versions, $6 places.
UPDATE reaction_rows AS stored
SET choice = winner.choice, version = winner.version, at = winner.at
FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[], $5::bigint[], $6::bigint[])
  AS winner (user_id, target, group_id, choice, version, at)
WHERE (stored.user_id, stored.target, stored.group_id)
  = (winner.user_id, winner.target, winner.group_id)
