-- Fills stored_parents.
INSERT INTO stored_parents
SELECT reply.line, CASE stored.parent WHEN 0 THEN stored.id ELSE stored.parent END
FROM distinct_comments AS reply
JOIN tallygate.comments AS stored
  ON (stored.imported_id, stored.target, stored.counter) = (reply.parent_id, reply.target, reply.counter)
