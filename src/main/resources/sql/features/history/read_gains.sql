-- $1 target, $2 counter, $3 the first day. Rows: each recorded day from then on, and its gain.
SELECT day, greatest(-9007199254740991, least(gain, 9007199254740991))
FROM daily_gains WHERE target = $1 AND counter = $2 AND day >= $3
