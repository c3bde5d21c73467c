-- Rows: those of the view `counts`.
SELECT type, id, counter, value FROM tallygate.counts
