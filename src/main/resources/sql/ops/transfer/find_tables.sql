-- One row, for a schema that may be absent or old: whether it has the table `deployment`, whether it
-- has what version 0.1 had, and whether it can hold imported comments.
SELECT to_regclass('tallygate.deployment') IS NOT NULL, to_regclass('tallygate.erasures') IS NOT NULL,
  to_regclass('tallygate.comments_by_imported_id') IS NOT NULL
