package io.tallygate.ops.retention;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the other kinds keep goes after its time, and no sooner. */
@Tag("slow")
class RetentionTest {
  @Test
  void oldEventsGainsAndReservationsGo() {
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = GatewayProcess.of(sql.url(), null).config(AllKindsFixture.CONFIG).start()) {
      Client client = gateway.client();
      String idleCursor = client.call("GET", "/v1/events").body().getString("next");
      sell(client, "old");
      sql.run("UPDATE tallygate.unpublished_events SET stored_at = now() - interval '169 hours'");
      sql.run("UPDATE tallygate.hourly_gains SET hour = hour - 169");
      StoreBackdoor.ageReservations(sql, "old", Duration.ofDays(9));
      sell(client, "new");
      StoreBackdoor.ageReservations(sql, "new", Duration.ofDays(7));

      gateway.restart();

      Waiting.until(
          "the purge has run",
          Duration.ofSeconds(10),
          () -> client.withQuery("cursor", idleCursor).call("GET", "/v1/events").status() == 410);
      assertThat(
              OpenApiValidator.check(
                      client.withQuery("cursor", idleCursor).call("GET", "/v1/events"))
                  .code())
          .isEqualTo("cursor_expired");
      assertThat(client.call("GET", "/v1/events").items())
          .extracting(event -> event.getString("id"))
          .containsExactly("new", "new");
      assertThat(sql.column("SELECT DISTINCT target FROM tallygate.hourly_gains"))
          .containsExactly("new");
      assertThat(sql.column("SELECT target FROM tallygate.reservations")).containsExactly("new");
    }
  }

  private static void sell(Client client, String id) {
    String reservation = client.target(id) + "/counters/tip/reservations/r";
    client.add(id, "tip", 2, "k");
    client.call("PUT", reservation);
    assertThat(client.call("POST", reservation + "/confirm").status()).isEqualTo(200);
  }
}
