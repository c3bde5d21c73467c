package io.tallygate.counters.cache;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RedisCommands;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a cache miss costs PostgreSQL, by its own statistics. */
@Tag("slow")
class LoadingTest {
  private static final int LARGE = 10_000;
  private static final int SMALL = 200;
  private static final int CROWD = 100;

  /** Of the tables behind the public view of reactions, and of their indexes. */
  private static final String ROWS_READ =
      """
      SELECT sum(seq_tup_read + (SELECT coalesce(sum(idx_tup_read), 0)
                                 FROM pg_stat_user_indexes WHERE relid = tables.relid))
      FROM pg_stat_user_tables AS tables
      WHERE relname <> 'counters' AND relname IN (
        SELECT table_name FROM information_schema.view_table_usage WHERE view_name = 'reactions')
      """;

  private static Sql sql;
  private static RedisCommands redis;
  private static GatewayProcess gateway;
  private static Client client;

  private long rowsBefore;

  @BeforeAll
  static void populate() {
    sql = new Sql(TestServers.newDatabase());
    redis = new RedisCommands(TestServers.newRedis());
    var config = "{ eventLoops: 2, reconcile: { at: off } }";
    gateway = GatewayProcess.of(sql.url(), redis.url()).config(config).start();
    client = gateway.client();
    BulkLikes.byFans(client, "large", 0, LARGE);
    BulkLikes.byFans(client, "small", 0, SMALL);
    client.awaitDrained();
  }

  @AfterAll
  static void stop() {
    gateway.close();
  }

  @BeforeEach
  void startCold() {
    rowsBefore = stopAndCountRowsRead();
    redis.text("FLUSHALL");
    gateway.start();
  }

  @Test
  void aLikeOnALargeOldTargetReadsFewRows() {
    assertThat(client.react("large", "like", "newcomer").count("like")).isEqualTo(LARGE + 1);
    assertThat(client.react("large", "like", BulkLikes.fan(LARGE / 2)).changed()).isFalse();
    client.awaitDrained();

    assertThat(stopAndCountRowsRead() - rowsBefore).isBetween(1L, LARGE / 20L);
  }

  @Test
  void aTargetWithAFewHundredUsersIsNotLoadedWhole() {
    assertThat(client.react("small", "like", BulkLikes.fan(SMALL / 2)).changed()).isFalse();
    client.awaitDrained();

    assertThat(stopAndCountRowsRead() - rowsBefore).isBetween(1L, SMALL / 4L);
  }

  @Test
  void aCrowdThatArrivesDuringASlowLoadSharesIt() throws SQLException {
    client.read("warm-up", "ada");
    CompletableFuture<List<Reply>> crowd;
    try (var lock = StoreBackdoor.blockReads(sql)) {
      crowd = Concurrently.start(CROWD, fan -> client.read("small", BulkLikes.fan(fan)));
      lock.awaitWaiter();
      assertThatThrownBy(() -> crowd.get(500, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    assertThat(crowd.join()).extracting(reply -> reply.count("like")).containsOnly((long) SMALL);
    assertThat(crowd.join()).extracting(Reply::mine).containsOnly(List.of("like"));
    long loads = (stopAndCountRowsRead() - rowsBefore) / SMALL;
    assertThat(loads).as("loads by two event loops").isLessThanOrEqualTo(4);
  }

  /** A connection is sure to have reported its statistics only once it has ended. */
  private static long stopAndCountRowsRead() {
    gateway.terminate();
    var connections =
        """
        SELECT count(*) FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = 'tallygate'
        """;
    Waiting.until(
        "its connections end", Duration.ofSeconds(10), () -> sql.number(connections) == 0);
    return sql.number(ROWS_READ);
  }
}
