-- Stores a summary, unless its day has one, and deletes those over 30 days old. $1 day, $2 JSON.
WITH old AS (DELETE FROM summaries WHERE day <= $1::text::date - 30)
INSERT INTO summaries (day, summary) VALUES ($1::text::date, $2::text::json)
ON CONFLICT (day) DO NOTHING
