-- Starts an attempt to send a summary from the last day, and leases it for 30 s.
-- $1 the attempt limit. Rows: its day, the attempt's number and its JSON, if one is due.
UPDATE summaries SET attempts = attempts + 1, send_after = now() + interval '30 seconds'
WHERE day = (
  SELECT day FROM summaries
  WHERE NOT sent AND attempts < $1::integer AND send_after <= now()
    AND made_at > now() - interval '24 hours'
  ORDER BY day LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING to_char(day, 'YYYY-MM-DD'), attempts, summary::text
