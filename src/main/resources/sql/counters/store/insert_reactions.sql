-- Inserts rows that are believed to be absent, which costs a third less than an upsert. It fails if
-- one is there. It is outside the order of locks, so its transaction gives way where it would wait.
-- $1 users, $2 targets, $3 groups, $4 choices, $5 versions, $6 places, $7 whether in trending: distinct.
INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at, in_trending)
SELECT unnest($1::text[]), unnest($2::text[]), unnest($3::integer[]), unnest($4::integer[]),
  unnest($5::bigint[]), unnest($6::bigint[]), unnest($7::boolean[])
