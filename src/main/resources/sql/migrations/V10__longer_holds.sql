-- When a hold was granted or last extended. Its distance from expires_at is the TTL that was asked
-- for, which tells a longer TTL from a retry. The default also covers the rows that gateways of the
-- previous release write. For older rows it is the time of this migration.
ALTER TABLE reservations ADD ttl_from timestamptz NOT NULL DEFAULT now();
