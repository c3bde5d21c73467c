package io.tallygate.features.rankings;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.AllKindsFixture;
import io.tallygate.testing.Client;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TrendingTest {
  private static List<String> ranking(Client client, String path) {
    return OpenApiValidator.check(client.call("GET", "/v1/trending/" + path)).items().stream()
        .map(place -> place.getString("id") + " " + place.getLong("count"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("io.tallygate.testing.AllKindsFixture#withAndWithoutRedis")
  void targetsRankByNetGain(Client client) {
    Client clips = client.withType("clip").durable();
    clips.add("even", "view", 4);
    clips.add("even", "view", -4);
    clips.add("second", "view", 9);
    clips.add("second", "view", -7);
    clips.add("first", "view", 3, "k");
    clips.add("first", "view", 3, "k");

    assertThat(ranking(client, "clip/view")).containsExactly("first 3", "second 2");
    assertThat(ranking(client, "clip/view?limit=1")).containsExactly("first 3");
  }

  @Test
  void aTapCountsInTheHourInWhichItWasMade() {
    Client client = AllKindsFixture.FIRST;
    long earlier = Instant.now().minus(Duration.ofHours(5)).toEpochMilli();
    client.durable().withQuery("at", earlier).react("offline", "like", "ada");

    assertThat(ranking(client, "post/like?hours=3&limit=200")).doesNotContain("offline 1");
    assertThat(ranking(client, "post/like?hours=6&limit=200")).contains("offline 1");
  }

  @Test
  void aWindowReachesBackATwelfthTooFarAtMost() {
    Client client = AllKindsFixture.FIRST.durable();
    for (int minutes : List.of(59, 66, 119, 126)) {
      client
          .withQuery("at", Instant.now().minus(Duration.ofMinutes(minutes)))
          .react("ago" + minutes, "like", "ada");
      client.react("ago" + minutes, "like", "bo");
    }

    assertThat(ranking(client, "post/like?hours=1&limit=200")).contains("ago59 2", "ago66 1");
    assertThat(ranking(client, "post/like?hours=2&limit=200")).contains("ago119 2", "ago126 1");
  }

  @Test
  void gatewaysShareOneScanAndThenRefreshIt() {
    String window = "post/tip?hours=7&limit=200";
    ranking(AllKindsFixture.FIRST, window);
    AllKindsFixture.FIRST.add("rising", "tip", 12_345, "k");
    // A result from the future is fresh, however slow this machine is.
    AllKindsFixture.SQL.run(
        "UPDATE tallygate.rankings SET ranked_at = now() + interval '1 hour' WHERE hours = 7");

    assertThat(ranking(AllKindsFixture.SECOND, window)).doesNotContain("rising 12345");

    AllKindsFixture.SQL.run(
        "UPDATE tallygate.rankings SET ranked_at = now() - interval '1 hour' WHERE hours = 7");
    Waiting.until(
        "the ranking is fresh",
        Duration.ofSeconds(15),
        () -> ranking(AllKindsFixture.FIRST, window).contains("rising 12345"));
  }

  @Test
  void onlyDeclaredCountersAndWindowsRank() {
    assertThat(
            OpenApiValidator.check(AllKindsFixture.FIRST.call("GET", "/v1/trending/post/view"))
                .code())
        .isEqualTo("not_trending");
    assertThat(AllKindsFixture.FIRST.call("GET", "/v1/trending/post/like?hours=169").status())
        .isEqualTo(400);
  }
}
