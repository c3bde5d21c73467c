package io.tallygate.features.trending;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.tallygate.model.Counter;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Caches the latest ranking of each window that callers ask for. Rankings are also stored in
 * PostgreSQL, so that gateways share the cost of a scan. A gateway runs one scan at a time.
 *
 * <p>Safe from any thread.
 */
public final class RankingCache {
  public static final int MAX_HOURS = 168;
  public static final int MAX_PLACES = 200;

  private static final SqlStatement BEGIN = SqlStatement.load("features/trending/begin_ranking");
  private static final SqlStatement RANK = SqlStatement.load("features/trending/rank");
  private static final SqlStatement READ = SqlStatement.load("features/trending/read_ranking");

  /** A refresh starts at this age, so that a scan of a few seconds ends before the maximum age. */
  private static final Duration REFRESH_AGE = Duration.ofSeconds(5);

  private static final Duration MAX_AGE = Duration.ofSeconds(10);
  private static final Duration MAX_WAIT = Duration.ofSeconds(7);

  private final Database database;
  private final BackgroundLoop scanner;

  /** Neither map needs eviction, because the number of windows is limited. */
  private final Map<Window, Ranking> latest = new ConcurrentHashMap<>();

  private final Map<Window, Refresh> refreshing = new ConcurrentHashMap<>();

  private record Window(int counter, int hours) {}

  private record Refresh(Window window, AtomicLong callers, CompletableFuture<Ranking> result) {}

  public record Place(String id, long gain) {}

  /** The targets with the largest gains, and the {@link System#nanoTime} of their ranking. */
  public record Ranking(List<Place> places, long rankedNanos) {
    /** Callers get a stale ranking only if a scan fails or takes too long. */
    public boolean isStale() {
      return isOlderThan(MAX_AGE);
    }

    private boolean isOlderThan(Duration age) {
      return System.nanoTime() - rankedNanos > age.toNanos();
    }
  }

  /** The scans run on this context. */
  public RankingCache(Context context, Database database) {
    this.database = database;
    this.scanner = new BackgroundLoop(context, this::scanNext);
  }

  /** Completes on the caller's context. It fails only if there is not even a stale ranking. */
  public Future<Ranking> of(Counter counter, int hours) {
    var window = new Window(counter.id(), hours);
    Ranking known = latest.get(window);
    if (known != null && !known.isStale()) {
      if (known.isOlderThan(REFRESH_AGE)) {
        refresh(window);
      }
      return succeededFuture(known);
    }
    Context caller = requireNonNull(Vertx.currentContext());
    Future<Ranking> fresh = Future.fromCompletionStage(refresh(window).result(), caller);
    return Timeouts.within(MAX_WAIT, fresh)
        .recover(cause -> known == null ? failedFuture(cause) : succeededFuture(known));
  }

  private Refresh refresh(Window window) {
    Refresh refresh =
        refreshing.computeIfAbsent(
            window, idle -> new Refresh(window, new AtomicLong(), new CompletableFuture<>()));
    refresh.callers().incrementAndGet();
    scanner.wake();
    return refresh;
  }

  /** The most requested window goes first, so a caller who tries every window delays nobody. */
  private Future<Duration> scanNext() {
    return refreshing.values().stream()
        .max(Comparator.comparingLong(refresh -> refresh.callers().get()))
        .map(refresh -> scan(refresh).map(Duration.ZERO))
        .orElseGet(() -> succeededFuture(MAX_AGE));
  }

  private Future<?> scan(Refresh refresh) {
    Window window = refresh.window();
    return database
        .transaction(transaction -> rank(transaction, window))
        .onSuccess(ranking -> latest.put(window, ranking))
        .andThen(ended -> refreshing.remove(window))
        .onComplete(refresh.result()::complete, refresh.result()::completeExceptionally)
        .otherwiseEmpty();
  }

  private static Future<Ranking> rank(SqlClient transaction, Window window) {
    int counter = window.counter();
    int hours = window.hours();
    int maxAgeMillis = (int) REFRESH_AGE.toMillis();
    return BEGIN
        .run(transaction, counter, hours)
        .compose(locked -> RANK.run(transaction, counter, hours, MAX_PLACES, maxAgeMillis))
        .compose(ranked -> READ.one(transaction, counter, hours))
        .map(RankingCache::ranking);
  }

  private static Ranking ranking(Row row) {
    Stream<String> ids = Stream.of(row.getArrayOfStrings(0));
    List<Place> places = Streams.zip(ids, Stream.of(row.getArrayOfLongs(1)), Place::new).toList();
    return new Ranking(places, System.nanoTime() - Duration.ofMillis(row.getLong(2)).toNanos());
  }
}
