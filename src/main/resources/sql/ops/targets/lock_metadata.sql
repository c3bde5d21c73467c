-- Locks targets' metadata. It creates the rows that are absent, because FOR UPDATE cannot lock those.
-- $1 types, $2 targets: distinct. Rows: each target's metadata.
INSERT INTO target_rows AS stored (type, target)
SELECT * FROM unnest($1::integer[], $2::text[]) AS wanted (type, target) ORDER BY target COLLATE "C", type
ON CONFLICT (target, type) DO UPDATE SET revision = stored.revision
RETURNING type, target, state, owner, tags, cleanup, cleanup_id, deleted_at
