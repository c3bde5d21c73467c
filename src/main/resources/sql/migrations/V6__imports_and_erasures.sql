-- Recognises an id without keeping it: the first half of its SHA-256.
CREATE FUNCTION fingerprint(id text) RETURNS uuid LANGUAGE sql STABLE PARALLEL SAFE
AS $$ SELECT encode(substr(sha256(convert_to(id, 'UTF8')), 1, 16), 'hex')::uuid $$;

-- Changes by these users, dated up to these times, are dropped.
CREATE TABLE erasures (
  user_print uuid PRIMARY KEY,
  at         bigint NOT NULL
);
CREATE INDEX erasures_by_time ON erasures (at);

-- What is left of purged tombstones. Only imports read it: no other change can be old enough.
CREATE TABLE purged_removals (
  version    bigint NOT NULL,
  user_print uuid NOT NULL,
  slot_print uuid NOT NULL, -- of the group, a space and the target
  PRIMARY KEY (user_print, slot_print)
);

-- What imports have said about a count of reactions or a tally.
CREATE TABLE imported_counts (
  start   bigint NOT NULL, -- the part of the count that no row or addition accounts for
  listed  bigint NOT NULL, -- the reactions that the latest files held
  counter integer NOT NULL,
  target  text COLLATE "C" NOT NULL,
  PRIMARY KEY (target, counter)
);
