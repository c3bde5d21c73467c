-- Overwrites locked metadata. $1 types, $2 targets, $3 states, $4 owners or empty, $5 the owners'
-- fingerprints, $6 tags, joined by line breaks, $7 cleanups, $8 their ids, $9 the times of deletion.
INSERT INTO target_rows (type, target, state, owner, owner_print, tags, cleanup, cleanup_id, deleted_at, revision)
SELECT type, target, state, nullif(owner, ''), owner_print, string_to_array(tags, E'\n'), cleanup, cleanup_id,
  deleted_at, nextval('target_revisions')
FROM unnest(
    $1::integer[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::bigint[], $9::bigint[])
  AS given (type, target, state, owner, owner_print, tags, cleanup, cleanup_id, deleted_at)
ON CONFLICT (target, type) DO UPDATE
SET state = excluded.state, owner = excluded.owner, owner_print = excluded.owner_print, tags = excluded.tags,
  cleanup = excluded.cleanup, cleanup_id = excluded.cleanup_id, deleted_at = excluded.deleted_at,
  revision = excluded.revision
