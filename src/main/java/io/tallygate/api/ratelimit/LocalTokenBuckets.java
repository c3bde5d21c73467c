package io.tallygate.api.ratelimit;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;

/**
 * One rate limit, with token buckets in this gateway's memory for when Redis is unavailable. The
 * arithmetic is the same as in {@code acquire_tokens.lua}. Safe from any thread.
 */
final class LocalTokenBuckets {
  /** Beyond this number, the least used buckets are evicted, which in effect refills them. */
  private static final int MAX_BUCKETS = 100_000;

  private final Limit limit;
  private final Cache<String, Bucket> buckets;

  /** A bucket holds {@code size} writes, and refills in {@code period}. Size 0 means no limit. */
  record Limit(String name, int size, Duration period) {}

  private final class Bucket {
    private double left = limit.size();
    private long sinceNanos = System.nanoTime();

    synchronized RateLimitGrant tryAcquire(int wanted) {
      long now = System.nanoTime();
      int size = limit.size();
      double nanosPerWrite = (double) limit.period().toNanos() / size;
      left = Math.min(size, left + (now - sinceNanos) / nanosPerWrite);
      sinceNanos = now;
      int granted = Math.min(wanted, (int) left);
      left = Math.min(size, left - granted);
      return new RateLimitGrant(
          granted, Duration.ofNanos((long) (Math.max(0, 1 - left) * nanosPerWrite)));
    }
  }

  LocalTokenBuckets(String name, int size, Duration period) {
    this.limit = new Limit(name, size, period);
    this.buckets = Caffeine.newBuilder().maximumSize(MAX_BUCKETS).expireAfterAccess(period).build();
  }

  Limit limit() {
    return limit;
  }

  RateLimitGrant tryAcquire(String holder, int wanted) {
    return buckets.get(holder, first -> new Bucket()).tryAcquire(wanted);
  }
}
