-- Records future-dated taps in early_taps. One that is already there keeps its time of receipt.
-- $1 slots (fingerprints of user, target and group), $2 dates, $3 choices, $4 times of receipt.
INSERT INTO early_taps (slot_print, dated_at, choice, received_at)
SELECT * FROM unnest($1::uuid[], $2::bigint[], $3::integer[], $4::bigint[]) AS tap (slot_print, dated_at, choice)
ORDER BY slot_print, dated_at, choice
ON CONFLICT DO NOTHING
