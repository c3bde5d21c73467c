package io.tallygate.counters.clockskew;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.Client;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taps from a phone whose clock is fast. Where there are two gateways, they take turns. */
class ClockSkewCorrectorTest {
  private static final List<String> LIKED = List.of("like");

  private final String id = UUID.randomUUID().toString();
  private List<Client> gateways = List.of(AllKindsFixture.FIRST, AllKindsFixture.SECOND);
  private int taps;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRetryUndoesNothingAndALaterTapFromARightClockWins(boolean withRedis) {
    gateways = withRedis ? gateways : List.of(AllKindsFixture.WITHOUT_REDIS);
    Instant liked = Instant.now().plusSeconds(300);
    Instant unliked = liked.plusSeconds(2);

    assertThat(tap(true, liked)).isEqualTo(LIKED);
    assertThat(tap(false, unliked)).isEmpty();
    assertThat(tap(true, liked)).isEmpty();
    assertThat(tap(true, Instant.now().minusSeconds(60))).as("older, from a right clock").isEmpty();
    assertThat(tap(true, Instant.now())).isEqualTo(LIKED);
    assertThat(tap(false, unliked)).as("a retry after that").isEqualTo(LIKED);
    assertThat(tap(false, unliked.plusSeconds(1))).as("the fast phone's next").isEmpty();
  }

  @Test
  void tapsThatArriveOutOfOrderKeepThePhonesOrder() {
    Instant liked = Instant.now().plusSeconds(300);

    assertThat(tap(false, liked.plusSeconds(2))).isEmpty();
    assertThat(tap(true, liked)).isEmpty();
    assertThat(tap(true, liked.plusSeconds(2))).as("a tie").isEmpty();
  }

  @Test
  void aRetryIsKnownWhenItsDateComesDue() {
    Instant liked = Instant.now().plusSeconds(3);
    tap(true, liked);
    tap(false, liked.plusMillis(1));

    while (Instant.now().isBefore(liked.plusMillis(500))) {
      assertThat(tap(true, liked)).isEmpty();
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
    }
  }

  @Test
  void aRightClockWinsAgainstOneThatIsOnlyALittleFast() {
    tap(true, Instant.now().plusSeconds(8));
    Uninterruptibles.sleepUninterruptibly(FutureDatedTapCache.POLL_INTERVAL.multipliedBy(2));

    assertThat(tap(false, Instant.now())).isEmpty();
  }

  @Test
  void aListShowsTheRealTime() {
    Instant before = Instant.now();
    tap(true, before.plus(Duration.ofHours(3)));

    Client client = gateways.get(0);
    String at =
        client.call("GET", client.target(id) + "/reactions/like").items().get(0).getString("at");
    assertThat(Instant.parse(at)).isBetween(before, Instant.now());
  }

  private List<String> tap(boolean on, Instant at) {
    Client client = gateways.get(taps++ % gateways.size()).durable().withQuery("at", at);
    return (on ? client.react(id, "like", "ada") : client.unreact(id, "like", "ada")).mine();
  }
}
