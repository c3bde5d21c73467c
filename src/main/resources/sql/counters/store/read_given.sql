-- Rows: the reactions that some rollup counts for the users who give them.
SELECT unnest(given) FROM rollups
