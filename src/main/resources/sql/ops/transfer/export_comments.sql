-- Rows: every comment, with the time in microseconds. The deleted ones are included, because they
-- may have replies, and so that no later comment gets their id and with it their likes.
SELECT counters.type, target, comments.id, nullif(parent, 0), user_id,
  (extract(epoch FROM at) * 1000000)::bigint, text
FROM tallygate.comments
JOIN tallygate.counters ON counters.id = counter
