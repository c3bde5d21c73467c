-- Rows: the next batch of counts, as arrange.sql has them.
FETCH 1000 FROM counts
