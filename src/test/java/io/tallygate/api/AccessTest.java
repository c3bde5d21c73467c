package io.tallygate.api;

import static io.tallygate.api.AccessTable.client;
import static io.tallygate.api.SharedGateway.PROCESS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.api.AccessTable.Row;
import io.tallygate.api.AccessTable.Who;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
  @ParameterizedTest
  @MethodSource("io.tallygate.api.AccessTable#rows")
  void eachCallerGetsWhatTheTableSays(Row row) {
    var statuses = Stream.of(Who.values()).map(who -> row.send(client(who)).status());

    assertThat(statuses).as("%s by %s", row, List.of(Who.values())).isEqualTo(row.statuses());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyRouteIsInTheTable(boolean admin) {
    var routes = SharedGateway.routes(admin ? PROCESS.adminPort() : PROCESS.port());
    var rows = AccessTable.rows().stream().filter(row -> row.admin() == admin).toList();

    assertThat(routes)
        .isNotEmpty()
        .filteredOn(route -> rows.stream().noneMatch(row -> row.calls(route)))
        .as("routes with no row in AccessTable")
        .isEmpty();
  }

  /** A route that has no use for ?user= must still reject a user that the caller may not name. */
  @Test
  void noRouteLetsAUserNameAnother() {
    assertThat(AccessTable.rows())
        .filteredOn(
            row -> !row.admin() && !row.uri().matches(".*user=.*|/v1/(docs|openapi).*|/health.*"))
        .isNotEmpty()
        .allSatisfy(
            row -> {
              String uri = row.uri() + (row.uri().contains("?") ? "&" : "?") + "user=ada";
              assertThat(client(Who.OTHER_USER).call(row.method(), uri, row.body()).status())
                  .isEqualTo(403);
            });
  }

  @Test
  void aCountIsShownOnlyToItsReaders() {
    assertThat(shownTo(Who.NOBODY)).contains("like").doesNotContain("visit", "report");
    assertThat(shownTo(Who.OTHER_USER)).contains("like").doesNotContain("visit", "report");
    assertThat(shownTo(Who.OWNER)).contains("like", "visit").doesNotContain("report");
    assertThat(shownTo(Who.SERVICE)).contains("like", "visit", "report");
  }

  @Test
  void eachChangeOfABatchIsCheckedAlone() {
    var ada = client(Who.OWNER);
    var changes =
        List.of(
            ada.change("react", "checked", "like"),
            ada.change("react", "checked", "like").put("user", "bo"),
            ada.change("react", "checked", "feature"),
            ada.change("add", "checked", "view").put("delta", 2),
            ada.change("add", "checked", "share"));

    assertThat(ada.changes(changes).results())
        .extracting(result -> result.getInteger("status"))
        .containsExactly(200, 403, 403, 403, 403);
  }

  private static Set<String> shownTo(Who who) {
    return client(who).read("ada").body().getJsonObject("counts").fieldNames();
  }
}
