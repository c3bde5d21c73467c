-- What a summary needs besides the counts. $1 its day.
-- One row: how that day's reconcile ended, the dead letters, and the previous summary, if any.
SELECT state, (progress ->> 'checked')::bigint AS checked, (progress ->> 'repaired')::bigint AS repaired,
  letters, recent_letters,
  (SELECT summary::text FROM summaries WHERE day < $1::text::date ORDER BY day DESC LIMIT 1) AS previous
FROM jobs, (
  SELECT count(*) AS letters,
    count(*) FILTER (WHERE refused_at > now() - interval '24 hours') AS recent_letters
  FROM dead_letters
) AS refused
WHERE occasion = 'reconcile ' || $1::text
