package io.tallygate.counters.cache;

import io.tallygate.model.TargetSnapshot;

/** What a visit brings from PostgreSQL. */
public sealed interface CacheFill {
  CacheFill NONE = new None();
  CacheFill UNAVAILABLE = new Unavailable();

  /** A first visit. */
  record None() implements CacheFill {}

  /** PostgreSQL is away: members that the cache does not know are taken to be new. */
  record Unavailable() implements CacheFill {}

  /** Facts about all the visit's members, read after the target was seen with this token. */
  record Loaded(long lease, TargetSnapshot snapshot) implements CacheFill {}
}
