package io.tallygate.api;

import static io.tallygate.api.SharedGateway.ANONYMOUS;
import static io.tallygate.api.SharedGateway.SERVICE;
import static io.tallygate.api.SharedGateway.SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tallygate.platform.JarResource;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.testing.BulkLikes;
import io.tallygate.testing.Client;
import io.vertx.core.json.JsonObject;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListsTest {
  private final Instant start = Instant.ofEpochSecond(Instant.now().getEpochSecond() - 600);

  @Test
  void reactorsComeNewestFirstAndARepeatKeepsItsPlace() {
    at(1).react("order", "like", "ada");
    at(2).react("order", "like", "b o/文");
    at(3).react("order", "like", "cy");
    at(4).react("order", "like", "di");
    SERVICE.awaitDrained();
    at(5).react("order", "like", "ada");
    at(6).react("order", "dislike", "cy");
    SERVICE.awaitDrained();

    assertThat(all(ANONYMOUS, reactors("order"), 1, () -> {}))
        .containsExactly(
            entry("user", "di", 4), entry("user", "b o/文", 2), entry("user", "ada", 1));
  }

  @Test
  void aUsersListLeavesOutWhatWasRemoved() {
    IntStream.range(0, 5).forEach(n -> at(n).react("own-" + n, "like", "lister"));
    at(10).unreact("own-1", "like", "lister");
    at(11).unreact("own-2", "like", "lister");
    at(12).react("own-2", "like", "lister");
    SERVICE.awaitDrained();

    assertThat(
            all(SharedGateway.user("lister"), "/v1/users/lister/reactions/post/like", 2, () -> {}))
        .containsExactly(
            entry("id", "own-2", 12),
            entry("id", "own-4", 4),
            entry("id", "own-3", 3),
            entry("id", "own-0", 0));
  }

  @Test
  void tiedEntriesThatStayPutAppearExactlyOnceWhileOthersChange() {
    var fans = IntStream.range(0, 60).mapToObj(BulkLikes::fan).toList();
    var moment = start.toString();
    BulkLikes.send(
        SERVICE,
        fans.stream().map(fan -> BulkLikes.like(SERVICE, "tied", fan).put("at", moment)).toList());
    SERVICE.awaitDrained();
    var pages = new AtomicInteger();
    Runnable churn =
        () -> {
          int n = pages.incrementAndGet();
          SERVICE.durable().react("tied", "like", "late-" + n);
          SERVICE.durable().react("tied", "like", BulkLikes.fan(10 + n * 7 % 50));
          SERVICE.durable().unreact("tied", "like", BulkLikes.fan(n % 10));
        };

    var shown =
        all(ANONYMOUS, reactors("tied"), 7, churn).stream().map(item -> item.getString("user"));

    assertThat(shown).doesNotHaveDuplicates().containsAll(fans.subList(10, 60)).isSubsetOf(fans);
  }

  @Test
  void theLastPageHasNoCursorAndABadOneIsRefused() {
    SERVICE.durable().react("single", "like", "ada");

    assertThat(ANONYMOUS.withQuery("limit", 1).call("GET", reactors("single")).text())
        .endsWith("\"next\":null}");
    for (var cursor :
        List.of(
            "!", PageRequest.cursor("1"), PageRequest.cursor("x y"), PageRequest.cursor("1 \0"))) {
      assertThat(ANONYMOUS.withQuery("cursor", cursor).call("GET", reactors("single")).code())
          .isEqualTo("invalid_cursor");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"force_generic_plan", "force_custom_plan"})
  void aDeepPageOfATargetCostsWhatTheFirstDoes(String planMode) throws SQLException {
    assertThat(planOf("reactors", planMode))
        .contains("reaction_rows_by_target", "Backward")
        .containsPattern("Index Cond.*ROW\\(at")
        .doesNotContain("Sort", "Filter");
  }

  @ParameterizedTest
  @ValueSource(strings = {"force_generic_plan", "force_custom_plan"})
  void aPageOfAUserReadsOnlyTheirEntriesOfAnIndex(String planMode) throws SQLException {
    assertThat(planOf("reacted_to", planMode))
        .contains("reaction_rows_pkey", "Index Only Scan", "top-N heapsort")
        .containsPattern("Index Cond.*user_id =")
        .doesNotContain("reaction_rows_by_target");
  }

  /** Explains a page from the middle of a long list. The rows are rolled back. */
  private static String planOf(String list, String planMode) throws SQLException {
    assumeFalse(SQL.isDistributed(), "These are the plans of plain PostgreSQL");
    SERVICE.awaitDrained();
    try (var connection = SQL.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(
          JarResource.text("sql/platform/postgres/session.sql").replace(":local", "true"));
      statement.execute(
          """
          INSERT INTO reaction_rows (version, at, group_id, choice, user_id, target)
          SELECT n, n, 7, 7, 'busy', n::text FROM generate_series(1, 5000) n UNION ALL
          SELECT n, n, 7, 7, n::text, 'busy' FROM generate_series(1, 5000) n;
          ANALYZE reaction_rows;
          """);
      statement.execute("SET LOCAL plan_cache_mode = " + planMode);
      statement.execute("PREPARE page AS " + JarResource.text("sql/api/" + list + ".sql"));
      try (var plan =
          statement.executeQuery(
              "EXPLAIN (ANALYZE, FORMAT JSON) EXECUTE page('busy', 7, 2500, '', 51)")) {
        plan.next();
        return plan.getString(1);
      } finally {
        connection.rollback();
      }
    }
  }

  private Client at(int second) {
    return SERVICE.withQuery("at", start.plusSeconds(second));
  }

  private JsonObject entry(String field, String id, int second) {
    return JsonObject.of(field, id, "at", start.plusSeconds(second).toString());
  }

  private static String reactors(String id) {
    return SERVICE.target(id) + "/reactions/like";
  }

  private static List<JsonObject> all(
      Client client, String path, int limit, Runnable afterEachPage) {
    var items = new ArrayList<JsonObject>();
    String cursor = null;
    do {
      var page = client.withQuery("limit", limit).withQuery("cursor", cursor).call("GET", path);
      items.addAll(page.items());
      cursor = page.body().getString("next");
      afterEachPage.run();
    } while (cursor != null && items.size() < 1000);
    return items;
  }
}
