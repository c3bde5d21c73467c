-- These have a transaction of their own, so that only writers of comments wait while they are built.
CREATE UNIQUE INDEX comments_by_imported_id ON comments (imported_id, target, counter)
  WHERE imported_id IS NOT NULL;

-- Imported comments have ids in any order, so lists go by time. Only gateways of version 0.1 still
-- need comments_listed.
CREATE INDEX comments_by_time ON comments (target, counter, parent, at, id) WHERE listed;
