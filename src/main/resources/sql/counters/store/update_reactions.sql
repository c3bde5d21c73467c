-- Overwrites reactions that claim_reactions.sql has locked, and takes the same parameters.
INSERT INTO reaction_rows AS stored (user_id, target, group_id, choice, version, at, in_trending, imported, in_history)
SELECT *, $8::boolean, choice = ANY ($9::integer[]) FROM unnest(
  $1::text[], $2::text[], $3::integer[], $4::integer[], $5::bigint[], $6::bigint[], $7::boolean[])
  AS given (user_id, target, group_id, choice)
ON CONFLICT (user_id, target, group_id) DO UPDATE
SET choice = excluded.choice, version = excluded.version, at = excluded.at, in_trending = excluded.in_trending,
  imported = excluded.imported OR (stored.imported AND (stored.choice, stored.at) = (excluded.choice, excluded.at)),
  in_history = CASE WHEN (stored.choice, stored.at) = (excluded.choice, excluded.at) THEN stored.in_history
                    ELSE excluded.in_history END
