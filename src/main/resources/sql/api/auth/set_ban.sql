-- Bans the user whose fingerprint is $1 if $2, and otherwise lifts their ban.
WITH added AS (
  INSERT INTO bans SELECT $1::bigint WHERE $2::boolean ON CONFLICT DO NOTHING RETURNING 1
), lifted AS (
  DELETE FROM bans WHERE user_print = $1::bigint AND NOT $2::boolean RETURNING 1
)
UPDATE ban_list SET version = gen_random_uuid()
WHERE EXISTS (SELECT FROM added) OR EXISTS (SELECT FROM lifted)
