package io.tallygate.features.rankings;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;

/**
 * The last hours of one counter, which it ranks by net gain.
 *
 * <p>It sums only the likeliest targets, in the manner of the threshold algorithm: those that lead
 * in single hours. It sums all targets, or all with the tag, only if it cannot prove that no other
 * target is ahead of them, which takes a great many targets with about the same small gain.
 *
 * @param tag empty for all targets
 */
record TrendingWindow(int counter, int hours, String tag) {
  static final int MAX_HOURS = 168;

  /** A refresh starts at this age, so that even a scan ends before the ranking is stale. */
  static final Duration REFRESH_AGE = Duration.ofSeconds(5);

  /** This leaves the primary some of the time for which callers wait. */
  private static final Duration REPLICA_TIMEOUT = Duration.ofSeconds(4);

  private static final SqlStatement WAIT_FOR_REPLICA = load("wait_for_replica");
  private static final SqlStatement BEGIN = load("begin_ranking");
  private static final SqlStatement READ = load("read_ranking");
  private static final SqlStatement WRITE = load("write_ranking");
  private static final SqlStatement RANK_LEADERS = load("rank_leaders");
  private static final SqlStatement ALLOW_SCANS = load("allow_worker_scans");
  private static final SqlStatement SCAN = load("scan_gains");
  private static final int CANDIDATES = 3000;
  private static final long RARE_TAG = 5000;

  private static SqlStatement load(String name) {
    return SqlStatement.load("features/rankings/" + name);
  }

  /** Gateways share the rankings of all targets through the primary. */
  Future<Ranking> rank(SqlClient transaction, Replica replica) {
    Future<?> locked =
        BEGIN
            .run(transaction, counter, hours, tag.isEmpty())
            .compose(begun -> ALLOW_SCANS.runOnCitus(transaction));
    if (!tag.isEmpty()) {
      return locked.compose(ready -> compute(transaction, replica));
    }
    return locked
        .compose(ready -> READ.list(transaction, TrendingWindow::shared, counter, hours))
        .compose(
            stored ->
                stored.isEmpty() || stored.get(0).isOlderThan(REFRESH_AGE)
                    ? compute(transaction, replica).compose(ranking -> share(transaction, ranking))
                    : succeededFuture(stored.get(0)));
  }

  /** The primary keeps the lock while the replica sums the gains. */
  private Future<Ranking> compute(SqlClient primary, Replica replica) {
    return replica.isInUse()
        ? WAIT_FOR_REPLICA
            .run(primary)
            .compose(ready -> replica.offload(primary, REPLICA_TIMEOUT, this::beginAndCompute))
        : compute(primary);
  }

  private Future<Ranking> beginAndCompute(SqlClient transaction) {
    return BEGIN.run(transaction, counter, hours, false).compose(ready -> compute(transaction));
  }

  private Future<Ranking> compute(SqlClient transaction) {
    long now = System.nanoTime();
    return rankLeaders(transaction, RARE_TAG)
        .compose(leaders -> leaders.getBoolean(2) ? succeededFuture(leaders) : rankAll(transaction))
        .map(row -> Ranking.of(row, now));
  }

  private Future<Row> rankLeaders(SqlClient transaction, long rareTag) {
    return RANK_LEADERS.one(
        transaction, counter, hours, Ranking.MAX_PLACES, tag, CANDIDATES, rareTag);
  }

  private Future<Row> rankAll(SqlClient transaction) {
    return tag.isEmpty()
        ? SCAN.one(transaction, counter, hours, Ranking.MAX_PLACES)
        : rankLeaders(transaction, Integer.MAX_VALUE);
  }

  private Future<Ranking> share(SqlClient transaction, Ranking ranking) {
    var places = new ArrayColumns<>(ranking.places());
    long ageMillis = Duration.ofNanos(System.nanoTime() - ranking.rankedNanos()).toMillis();
    return WRITE
        .run(
            transaction,
            counter,
            hours,
            places.text(Ranking.Place::id),
            places.longs(Ranking.Place::count),
            ageMillis)
        .map(ranking);
  }

  private static Ranking shared(Row row) {
    return Ranking.of(row, System.nanoTime() - Duration.ofMillis(row.getLong(2)).toNanos());
  }
}
