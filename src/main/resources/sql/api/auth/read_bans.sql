-- $1 the version of the list that the gateway has, or null.
-- One row: the current version and, if that is another, every fingerprint as 8 bytes, in order.
SELECT version, CASE WHEN version IS DISTINCT FROM $1::uuid THEN (
  SELECT coalesce(string_agg(int8send(user_print), ''), '')
  FROM (SELECT user_print FROM bans ORDER BY user_print) AS sorted) END
FROM ban_list
