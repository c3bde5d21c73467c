-- Rows: the $1 latest summaries, newest first, with their delivery state. $2 the attempt limit.
SELECT summary::text, attempts, error, CASE
    WHEN sent THEN 'sent'
    WHEN attempts = 0 THEN 'unsent'
    WHEN attempts < $2::integer AND made_at > now() - interval '24 hours' THEN 'trying'
    ELSE 'failed'
  END AS state
FROM summaries ORDER BY day DESC LIMIT $1::integer
