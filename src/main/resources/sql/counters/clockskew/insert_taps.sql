-- $1 the fingerprints of slots, $2 dates, $3 choices, $4 the times of receipt. The first receipt stands.
INSERT INTO early_taps (slot_print, dated_at, choice, received_at)
SELECT * FROM unnest($1::uuid[], $2::bigint[], $3::integer[], $4::bigint[]) AS tap (slot_print, dated_at, choice)
ORDER BY slot_print, dated_at, choice
ON CONFLICT DO NOTHING
