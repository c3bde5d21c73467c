-- Starts a summary job for each daily reconcile that ended in the last day and has none yet. The
-- occasion of such a reconcile is "reconcile DATE". No parameters, and no rows.
INSERT INTO jobs (kind, argument, occasion, progress)
SELECT 'summary', day, 'summary ' || day, '{"counted": 0}'
FROM jobs, split_part(occasion, ' ', 2) AS day
WHERE occasion IS NOT NULL AND kind = 'reconcile' AND ended_at > now() - interval '24 hours'
  AND NOT EXISTS (SELECT FROM jobs AS started WHERE started.occasion = 'summary ' || day)
ON CONFLICT (occasion) DO NOTHING
