package io.tallygate.model;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;

/** Converts to and from the unit of a change's time: microseconds since 1970. */
public final class Micros {
  private Micros() {}

  public static long now() {
    return of(Instant.now());
  }

  public static long of(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }

  public static long of(Duration duration) {
    return TimeUnit.MICROSECONDS.convert(duration);
  }

  public static Instant toInstant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }
}
