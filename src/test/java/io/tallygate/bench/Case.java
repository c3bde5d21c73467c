package io.tallygate.bench;

import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** What the benchmark can measure. */
enum Case {
  LIKE_HOT(new Workload(Request.LIKE, 1, 0), Baseline.WEBDIS),
  LIKE_SPREAD(new Workload(Request.LIKE, 100_000, 0), Baseline.WEBDIS),
  LIKE_OLD_VIRAL(new Workload(Request.LIKE, 1, 1_000_000), Baseline.WEBDIS),
  VIEW(new Workload(Request.VIEW, 100_000, 0), Baseline.WEBDIS),
  FEED(new Workload(Request.FEED, 10_000, 100_000), Baseline.WEBDIS),
  LIKE_HOT_REDIS_DEAD(new Workload(Request.LIKE, 1, 0), Baseline.REDIS_ALIVE),
  LIKE_TOKENS(new Workload(Request.MEMBERS_LIKE, 1, 0), Baseline.SERVICE_KEY);

  /** What a case's rate is divided by. */
  enum Baseline {
    WEBDIS,
    /** The same gateway before its Redis is killed. */
    REDIS_ALIVE,
    /** The same gateway and requests, with a service key in place of the tokens. */
    SERVICE_KEY
  }

  final Workload workload;
  final Baseline baseline;

  Case(Workload workload, Baseline baseline) {
    this.workload = workload;
    this.baseline = baseline;
  }

  static Case named(String name) {
    return Arrays.stream(values())
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new TypeConversionException(name + " is not in " + Arrays.toString(values())));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
