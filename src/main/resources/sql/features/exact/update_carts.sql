-- Extends or ends carts. The counts of their lines must be locked. The parameters are the first four of
-- insert_carts.sql.
UPDATE carts
SET expires_at = timestamptz 'epoch' + ($2::bigint[])[array_position($1::text[], id)] * interval '1 millisecond',
  ttl_seconds = ($3::bigint[])[array_position($1::text[], id)], state = ($4::text[])[array_position($1::text[], id)]
WHERE id = ANY ($1::text[])
