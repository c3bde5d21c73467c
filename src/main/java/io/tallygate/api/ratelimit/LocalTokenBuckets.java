package io.tallygate.api.ratelimit;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Map;

/**
 * One limit, and this gateway's own account of its allowances, which serves while Redis is away. It
 * follows the rule of {@code lua/api/ratelimit/acquire_tokens.lua}. Safe from any thread.
 */
final class LocalTokenBuckets {
  /** Beyond this the least used allowances are forgotten, which refills them. */
  private static final int MAX_ALLOWANCES = 100_000;

  private final String name;
  private final int size;
  private final Duration period;
  private final Map<String, Allowance> allowances;

  private final class Allowance {
    private double left = size;
    private long sinceNanos = System.nanoTime();

    synchronized Grant spend(int wanted) {
      long now = System.nanoTime();
      double nanosPerWrite = (double) period.toNanos() / size;
      left = Math.min(size, left + (now - sinceNanos) / nanosPerWrite);
      sinceNanos = now;
      int granted = Math.min(wanted, (int) left);
      left = Math.min(size, left - granted);
      return new Grant(granted, Duration.ofNanos((long) (Math.max(0, 1 - left) * nanosPerWrite)));
    }
  }

  /** A size of 0 turns the limit off. */
  LocalTokenBuckets(String name, int size, Duration period) {
    this.name = name;
    this.size = size;
    this.period = period;
    this.allowances =
        Caffeine.newBuilder()
            .maximumSize(MAX_ALLOWANCES)
            .expireAfterAccess(period)
            .<String, Allowance>build()
            .asMap();
  }

  String name() {
    return name;
  }

  int size() {
    return size;
  }

  Duration period() {
    return period;
  }

  Grant tryAcquire(String holder, int wanted) {
    return allowances.computeIfAbsent(holder, first -> new Allowance()).spend(wanted);
  }
}
