-- Records an attempt. The waits after failures are 2 s, 8 s, 32 s and so on.
-- $1 the day, $2 why it failed, or null if it did not.
UPDATE summaries
SET sent = $2::text IS NULL, error = $2, send_after = now() + 4 ^ attempts * interval '0.5 seconds'
WHERE day = $1::text::date AND NOT sent
