package io.tallygate.cache;

import io.tallygate.model.Facts;

/** What a visit brings from PostgreSQL. */
public sealed interface Evidence {
  Evidence NONE = new None();
  Evidence UNOBTAINABLE = new Unobtainable();

  /** A first visit. */
  record None() implements Evidence {}

  /** PostgreSQL is away: members that the cache does not know are taken to be new. */
  record Unobtainable() implements Evidence {}

  /** Facts about all the visit's members, read after the target was seen with this token. */
  record Obtained(long token, Facts facts) implements Evidence {}
}
