-- Inserts reactions that are believed to be absent, which costs a third less than an upsert, and fails
-- if one exists. It breaks the lock order, so shorten_lock_timeout.sql must come first.
-- The parameters are those of claim_reactions.sql.
INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at, in_trending, imported, in_history)
SELECT unnest($1::text[]), unnest($2::text[]), unnest($3::integer[]), unnest($4::integer[]),
  unnest($5::bigint[]), unnest($6::bigint[]), unnest($7::boolean[]), $8::boolean,
  unnest($4::integer[]) = ANY ($9::integer[])
