package io.tallygate.counters.drain;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.RunsInBackground;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
@RunsInBackground
class SlowDatabaseTest {
  private static final int LIKES = 1000;

  /** The trigger cancels a statement after 2.5 s, as the time limit would after 10. */
  private static final String SLOW_ROWS =
      """
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM pg_sleep(0.003);
        IF clock_timestamp() - statement_timestamp() > interval '2.5 seconds' THEN
          RAISE query_canceled;
        END IF;
        RETURN new;
      END $$;
      CREATE TRIGGER slow BEFORE INSERT ON tallygate.reaction_rows FOR EACH ROW EXECUTE FUNCTION slow()
      """;

  @Test
  void aBatchThatCannotBeStoredInTimeIsStoredInParts() throws SQLException {
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = GatewayProcess.of(sql.url(), TestServers.newRedis()).start()) {
      Client client = gateway.client();
      client.durable().add("slow", "view", 1);
      sql.run(SLOW_ROWS);
      try (var lock = StoreBackdoor.blockWrites(sql)) {
        client.add("slow", "view", 1);
        lock.awaitWaiter();
        BulkLikes.byFans(client, "slow", 0, LIKES);
      }

      client.awaitDrained(Duration.ofSeconds(60));

      assertThat(sql.count("post", "slow", "like")).isEqualTo(LIKES);
      assertThat(client.read("slow").count("like")).isEqualTo(LIKES);
    }
  }
}
