package io.tallygate.features.rankings;

import io.tallygate.model.Counter;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.Replica;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;

/** A gateway's rankings. An empty tag stands for all targets. Safe from any thread. */
public final class Rankings {
  private static final SqlStatement READ_TOP = SqlStatement.load("features/rankings/read_top");

  /** These leave half of a top list's greatest age for the queue that keeps its index. */
  private static final Duration TOP_REFRESH_AGE = Duration.ofSeconds(1);

  private static final Duration TOP_MAX_AGE = Duration.ofSeconds(5);

  private record TopList(int counter, String tag) {}

  private final RankingCache<TopList> top;
  private final RankingCache<TrendingWindow> trending;

  /** The queries run on this context. */
  public Rankings(Context context, Database database, Replica replica) {
    this.top =
        new RankingCache<>(context, TOP_REFRESH_AGE, TOP_MAX_AGE, list -> read(replica, list));
    this.trending =
        new RankingCache<>(
            context,
            TrendingWindow.REFRESH_AGE,
            Ranking.MAX_AGE,
            window -> database.transaction(primary -> window.rank(primary, replica)));
  }

  Future<Ranking> top(Counter counter, String tag) {
    return top.get(new TopList(counter.id(), tag));
  }

  public Future<Ranking> trending(Counter counter, int hours, String tag) {
    return trending.get(new TrendingWindow(counter.id(), hours, tag));
  }

  private static Future<Ranking> read(Replica replica, TopList list) {
    long now = System.nanoTime();
    return replica
        .read(client -> READ_TOP.one(client, list.counter(), list.tag(), Ranking.MAX_PLACES))
        .map(row -> Ranking.of(row, now));
  }
}
