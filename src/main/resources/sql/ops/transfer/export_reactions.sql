-- Rows: those of the view `reactions`, with the time in microseconds.
SELECT counters.type, target, counters.name, user_id, at
FROM tallygate.reaction_rows
JOIN tallygate.counters ON counters.id = choice
