package io.tallygate.config;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;

/** What a key allows. The first two are a service's, and the others an admin's. */
public enum Right {
  READ,
  WRITE,
  /** Reads the status, the jobs and the console. */
  MONITOR,
  /** Acts on users and targets. */
  MODERATE,
  /** Uses the other admin routes. */
  OPERATE;

  public static final ImmutableSet<Right> OF_SERVICES = ImmutableSet.of(READ, WRITE);
  public static final ImmutableSet<Right> OF_ADMINS = ImmutableSet.of(MONITOR, MODERATE, OPERATE);

  /** The name in the settings. */
  public String word() {
    return Ascii.toLowerCase(name());
  }
}
