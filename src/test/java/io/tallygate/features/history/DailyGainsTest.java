package io.tallygate.features.history;

import static io.tallygate.testing.Calls.mark;
import static io.tallygate.testing.Calls.runJob;
import static io.tallygate.testing.Calls.say;
import static io.tallygate.testing.ScreensFixture.FIRST;
import static io.tallygate.testing.ScreensFixture.SECOND;
import static io.tallygate.testing.ScreensFixture.SQL;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.model.Counter;
import io.tallygate.testing.Client;
import io.tallygate.testing.ScreensFixture;
import io.tallygate.testing.TokenSigner;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class DailyGainsTest {
  private static final Client DURABLE = FIRST.durable();

  /** Returns the last three days' gains, oldest first. */
  private static List<Long> history(String id, String counter) {
    return SECOND.call("GET", path(id, counter) + "?days=3").items().stream()
        .map(day -> day.getLong("count"))
        .toList();
  }

  private static String path(String id, String counter) {
    return FIRST.target(id) + "/counters/" + counter + "/history";
  }

  private static Client daysAgo(int days) {
    return DURABLE.withQuery("at", Instant.now().minus(Duration.ofDays(days)));
  }

  @Test
  void aDayBeginsAtMidnightInTheZone() {
    ZonedDateTime midnight =
        LocalDate.now(ScreensFixture.ZONE).minusDays(1).atStartOfDay(ScreensFixture.ZONE);
    DURABLE.withQuery("at", midnight.toInstant().minusMillis(1)).react("zoned", "like", "ada");
    DURABLE.withQuery("at", midnight.toInstant()).react("zoned", "like", "bo");

    assertThat(SECOND.call("GET", path("zoned", "like")).items())
        .hasSize(30)
        .containsSequence(
            JsonObject.of("day", midnight.toLocalDate().minusDays(1).toString(), "count", 1),
            JsonObject.of("day", midnight.toLocalDate().toString(), "count", 1));
  }

  @Test
  void gainsAreNetAndRepeatsAddNothing() {
    daysAgo(2).react("net", "like", "ada");
    daysAgo(2).react("net", "like", "bo");
    daysAgo(1).react("net", "like", "ada");
    daysAgo(1).react("net", "dislike", "bo");
    DURABLE.add("net", "view", 7, "k");
    DURABLE.add("net", "view", 7, "k");

    assertThat(history("net", "like")).containsExactly(2L, -1L, 0L);
    assertThat(history("net", "dislike")).containsExactly(0L, 1L, 0L);
    assertThat(history("net", "view")).containsExactly(0L, 0L, 7L);
  }

  @Test
  void anEraseTakesBackOnlyWhatWasRecordedOnTheDayThatItWas() {
    daysAgo(2).react("erased", "like", "history-spammer");
    daysAgo(1).react("erased", "like", "history-spammer");
    daysAgo(2).react("erased", "like", "bo");
    say(FIRST, "erased", "history-spammer", null);
    daysAgo(1).react("earlier", "like", "history-spammer");
    SQL.run("UPDATE tallygate.reaction_rows SET in_history = false WHERE target = 'earlier'");
    SQL.run("DELETE FROM tallygate.daily_gains WHERE target = 'earlier'");
    SQL.run(
        "UPDATE tallygate.comments SET at = timezone('UTC', timezone('UTC', at) - interval '24 hours') WHERE target = 'erased'");
    SQL.run(
        "UPDATE tallygate.daily_gains SET day = day - 1 WHERE target = 'erased' AND counter = ?",
        Counter.idOf("post", "comment"));
    assertThat(history("erased", "comment")).containsExactly(0L, 1L, 0L);

    runJob(FIRST, "DELETE", "/admin/users/history-spammer", null);

    assertThat(history("erased", "like")).containsExactly(1L, 0L, 0L);
    assertThat(history("erased", "comment")).containsOnly(0L);
    assertThat(history("earlier", "like")).containsOnly(0L);
  }

  @Test
  void aMergeKeepsEachGainOnItsDayAndCountsAUserOnce() {
    daysAgo(2).react("old", "like", "ada");
    DURABLE.react("old", "like", "ada");
    daysAgo(2).react("old", "like", "both");
    daysAgo(1).react("new", "like", "both");
    daysAgo(1).react("new", "like", "history-guest");
    DURABLE.react("new", "like", "history-guest");
    DURABLE.add("old", "view", 3);
    DURABLE.add("new", "view", 4);

    runJob(FIRST, "POST", "/admin/targets/post/old/merge", "new");
    runJob(FIRST, "POST", "/admin/users/history-guest/merge", "history-member");

    assertThat(history("new", "like")).containsExactly(1L, 2L, 0L);
    assertThat(history("new", "view")).containsExactly(0L, 0L, 7L);
    assertThat(SQL.column("SELECT day FROM tallygate.daily_gains WHERE target = 'old'")).isEmpty();
  }

  @Test
  void aMergeInventsNoGainForAReactionThatWasNeverRecorded() {
    daysAgo(1).react("unrecorded", "like", "early-guest");
    SQL.run("UPDATE tallygate.reaction_rows SET in_history = false WHERE target = 'unrecorded'");
    SQL.run("DELETE FROM tallygate.daily_gains WHERE target = 'unrecorded'");

    runJob(FIRST, "POST", "/admin/users/early-guest/merge", "early-member");

    assertThat(FIRST.read("unrecorded", "early-member").mine()).containsExactly("like");
    assertThat(history("unrecorded", "like")).containsOnly(0L);
  }

  @ParameterizedTest
  @CsvSource({
    "like, 200, 200, 200",
    "view, 401, 403, 200",
    "income, 401, 403, 200",
    "report, 401, 403, 403"
  })
  void itShowsNoMoreThanTheCountAndItsListDo(
      String counter, int anonymous, int stranger, int owner) {
    mark(FIRST, "owned", "owner", "ada");

    assertThat(
            Stream.of(null, TokenSigner.SHARED.token("bo"), TokenSigner.SHARED.token("ada"))
                .map(
                    token -> SECOND.withBearer(token).call("GET", path("owned", counter)).status()))
        .containsExactly(anonymous, stranger, owner);
  }

  @Test
  void onlyTheDaysThatAreKeptCanBeAskedFor() {
    assertThat(FIRST.call("GET", path("1", "like") + "?days=31").body().getString("detail"))
        .contains("?days=", "1 to 30");
    assertThat(FIRST.call("GET", "/v1/targets/item/1/counters/stock/history").code())
        .isEqualTo("no_history");
  }
}
