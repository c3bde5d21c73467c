package io.tallygate.features.trending;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.tallygate.model.Counter;
import io.tallygate.platform.async.BackgroundLoop;
import io.tallygate.platform.async.Deadline;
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
 * The latest ranking of each window that callers ask for. Callers share it, and gateways share the
 * scan behind it through PostgreSQL. A gateway has one scan out at a time, on one connection.
 *
 * <p>Safe from any thread.
 */
public final class RankingCache {
  public static final int MAX_HOURS = 168;
  public static final int MAX_PLACES = 200;

  private static final SqlStatement BEGIN = SqlStatement.load("features/trending/begin_ranking");
  private static final SqlStatement RANK = SqlStatement.load("features/trending/rank");
  private static final SqlStatement READ = SqlStatement.load("features/trending/read_ranking");

  /** Early enough that steady callers never wait for a scan of a few seconds. */
  private static final Duration REFRESH_AGE = Duration.ofSeconds(5);

  private static final Duration MAX_AGE = Duration.ofSeconds(10);
  private static final Duration WAIT_LIMIT = Duration.ofSeconds(7);

  private final Database database;
  private final BackgroundLoop scanner;

  /** Both are bounded by the number of windows. */
  private final Map<Window, Ranking> latest = new ConcurrentHashMap<>();

  private final Map<Window, Refresh> refreshing = new ConcurrentHashMap<>();

  private record Window(int counter, int hours) {}

  private record Refresh(Window window, AtomicLong callers, CompletableFuture<Ranking> result) {}

  /** One target's place. */
  public record Place(String id, long gain) {}

  /** The best targets, as of a moment by {@link System#nanoTime}. */
  public record Ranking(List<Place> places, long rankedNanos) {
    /** Only a fault, or a scan that takes too long, leaves callers with such a one. */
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

  /** Completes on the caller's context. It fails only if there has never been a ranking to give. */
  public Future<Ranking> of(Counter counter, int hours) {
    var window = new Window(counter.id(), hours);
    Ranking known = latest.get(window);
    if (known != null && !known.isStale()) {
      if (known.isOlderThan(REFRESH_AGE)) {
        refresh(window);
      }
      return succeededFuture(known);
    }
    Future<Ranking> fresh =
        Future.fromCompletionStage(
            refresh(window).result(), requireNonNull(Vertx.currentContext()));
    return Deadline.within(WAIT_LIMIT, fresh)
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

  /**
   * The most wanted window goes first, so that a caller who tries them all holds up nobody else.
   */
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
    return BEGIN
        .run(transaction, counter, window.hours())
        .compose(
            locked ->
                RANK.run(
                    transaction, counter, window.hours(), MAX_PLACES, (int) REFRESH_AGE.toMillis()))
        .compose(ranked -> READ.one(transaction, counter, window.hours()))
        .map(RankingCache::ranking);
  }

  private static Ranking ranking(Row row) {
    List<Place> places =
        Streams.zip(
                Stream.of(row.getArrayOfStrings(0)), Stream.of(row.getArrayOfLongs(1)), Place::new)
            .toList();
    return new Ranking(places, System.nanoTime() - Duration.ofMillis(row.getLong(2)).toNanos());
  }
}
