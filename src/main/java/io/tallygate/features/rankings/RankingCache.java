package io.tallygate.features.rankings;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Caches the rankings that callers ask for, and refreshes one at a time. Safe from any thread.
 *
 * @param <K> what tells one ranking from another
 */
final class RankingCache<K> {
  private static final Duration MAX_WAIT = Duration.ofSeconds(7);
  private static final int HEAP_DIVISOR = 64;
  private static final int BYTES_PER_PLACE = 100;
  private static final int MAX_REFRESHING = 1000;

  private final Duration refreshAge;
  private final Duration maxAge;
  private final Function<K, Future<Ranking>> rank;
  private final BackgroundLoop refresher;
  private final Map<K, Refresh<K>> refreshing = new ConcurrentHashMap<>();

  /** Callers choose the tags, so there can be any number of rankings. */
  private final Cache<K, Ranking> latest =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Runtime.getRuntime().maxMemory() / HEAP_DIVISOR)
          .weigher((K key, Ranking ranking) -> BYTES_PER_PLACE * (ranking.places().size() + 5))
          .build();

  private record Refresh<K>(K key, AtomicLong callers, CompletableFuture<Ranking> result) {}

  /**
   * A refresh starts at one age, and callers wait for it from the other. It runs on this context.
   */
  RankingCache(
      Context context, Duration refreshAge, Duration maxAge, Function<K, Future<Ranking>> rank) {
    this.refreshAge = refreshAge;
    this.maxAge = maxAge;
    this.rank = rank;
    this.refresher = new BackgroundLoop(context, this::refreshNext);
  }

  /** Completes on the caller's context. It fails only if there is not even a stale ranking. */
  Future<Ranking> get(K key) {
    Ranking known = latest.getIfPresent(key);
    if (known != null && !known.isOlderThan(maxAge)) {
      if (known.isOlderThan(refreshAge)) {
        refresh(key);
      }
      return succeededFuture(known);
    }
    Context caller = requireNonNull(Vertx.currentContext());
    return Timeouts.within(MAX_WAIT, Future.fromCompletionStage(refresh(key), caller))
        .recover(cause -> known == null ? failedFuture(cause) : succeededFuture(known));
  }

  private CompletionStage<Ranking> refresh(K key) {
    if (refreshing.size() >= MAX_REFRESHING && !refreshing.containsKey(key)) {
      return CompletableFuture.failedStage(
          new UnavailableException("too many rankings are waiting"));
    }
    Refresh<K> refresh =
        refreshing.computeIfAbsent(
            key, idle -> new Refresh<>(key, new AtomicLong(), new CompletableFuture<>()));
    refresh.callers().incrementAndGet();
    refresher.wake();
    return refresh.result();
  }

  /** The most requested ranking goes first, so a caller who tries every one delays nobody. */
  private Future<Duration> refreshNext() {
    return refreshing.values().stream()
        .max(Comparator.comparingLong(refresh -> refresh.callers().get()))
        .map(refresh -> run(refresh).map(Duration.ZERO))
        .orElseGet(() -> succeededFuture(maxAge));
  }

  private Future<?> run(Refresh<K> refresh) {
    return rank.apply(refresh.key())
        .onSuccess(ranking -> latest.put(refresh.key(), ranking))
        .andThen(ended -> refreshing.remove(refresh.key()))
        .onComplete(refresh.result()::complete, refresh.result()::completeExceptionally)
        .otherwiseEmpty();
  }
}
