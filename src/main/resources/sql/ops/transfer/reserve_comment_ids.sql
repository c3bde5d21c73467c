-- Moves the sequence of comments' ids past every id that the file would like to keep. The lock lets
-- the comments that are being posted finish first, so no free id up to there can still be taken.
-- It holds up new comments until the commit, which must follow at once.
CREATE TEMPORARY TABLE highest_id AS SELECT max(wanted_id) AS id FROM distinct_comments;
SET LOCAL lock_timeout = '3s';
LOCK TABLE tallygate.comments IN SHARE ROW EXCLUSIVE MODE;
SELECT setval(sequence, greatest(id, nextval(sequence)))
FROM highest_id, pg_get_serial_sequence('tallygate.comments', 'id') AS sequence
WHERE id IS NOT NULL;
