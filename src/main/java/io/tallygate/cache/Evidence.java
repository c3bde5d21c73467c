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

  /** The answer to what an earlier visit found missing. */
  record Obtained(Finding.Missing missing, Facts facts) implements Evidence {}
}
