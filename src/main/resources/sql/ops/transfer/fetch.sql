-- Rows: the next ones of a cursor. FETCH takes no parameters, so their number and its name are
-- written into the text.
FETCH %d FROM %s
