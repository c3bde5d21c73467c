-- $1 counter, $2 hours. Rows: that window's result, and its age in ms.
SELECT targets, gains, (extract(epoch FROM clock_timestamp() - ranked_at) * 1000)::bigint
FROM rankings WHERE counter = $1 AND hours = $2
