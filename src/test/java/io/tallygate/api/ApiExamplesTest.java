package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.OpenApiValidator;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Sends each operation with the examples that the API page fills in, and nothing else. */
@Tag("slow")
class ApiExamplesTest {
  private static final JsonNode DOCUMENT = ApiDocs.joinedDocument();

  /** For each operation that cancels, the one that holds. */
  private static final Map<String, String> HOLDS =
      Map.of("cancelReservation", "reserve", "cancelCart", "holdCart");

  private record Example(Operation operation, String uri, String body) {
    String operationId() {
      return operation.id();
    }

    Reply sentBy(Client client) {
      return operation.isAdmin()
          ? client.admin(operation.method(), uri, body)
          : client.call(operation.method(), uri, body);
    }
  }

  @Test
  void everyExampleWorksWithTheSettingsThatThePageGives() {
    String settings =
        Splitter.onPattern("```(yaml)?")
            .splitToList(DOCUMENT.at("/info/description").asText())
            .get(1);
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = GatewayProcess.of(sql.url(), null).config(settings).start()) {
      storeTheExampleJob(sql);
      Map<String, Example> all = Maps.uniqueIndex(examples(), Example::operationId);
      for (Example example : all.values()) {
        String hold = HOLDS.get(example.operationId());
        if (hold != null) {
          // The example before it has confirmed the same reservation.
          sql.run("DELETE FROM tallygate.reservations");
          sql.run("DELETE FROM tallygate.carts");
          all.get(hold).sentBy(gateway.client());
        }
        assertSucceeds(example, gateway.client());
      }
    }
  }

  @Test
  void theOthersNeedNoSettings() {
    var needSettings = Set.of("Comments", "Exact counters", "Carts", "Trending", "History");
    var adminOnes = Set.of("adminListTrending", "adminGetHistory", "adminListUserComments");
    var sql = new Sql(TestServers.newDatabase());
    try (var gateway = GatewayProcess.of(sql.url(), null).config("").start()) {
      storeTheExampleJob(sql);
      assertThat(examples())
          .filteredOn(example -> !needSettings.contains(example.operation.tag()))
          .filteredOn(example -> !adminOnes.contains(example.operationId()))
          .isNotEmpty()
          .allSatisfy(example -> assertSucceeds(example, gateway.client()));
    }
  }

  /** The gateway picks a job's id, so no call could make the one in the example. */
  private static void storeTheExampleJob(Sql sql) {
    sql.run(
        "INSERT INTO tallygate.jobs (id, kind, state, progress) VALUES (?::uuid, 'reconcile', 'done', '{}')",
        DOCUMENT.at("/components/parameters/JobId/example").asText());
  }

  private static void assertSucceeds(Example example, Client client) {
    Reply reply = OpenApiValidator.check(example.sentBy(client));
    assertThat(reply.status()).as("%s", reply).isBetween(200, 204);
    assertThat(reply.text()).as("%s", reply).doesNotContain("\"problem\":{\"title");
  }

  /** In the order of the page, but with those that delete at the end. */
  private static List<Example> examples() {
    return Operation.all().stream()
        .sorted(Comparator.comparing(operation -> operation.method().equals("DELETE")))
        .map(ApiExamplesTest::example)
        .toList();
  }

  private static Example example(Operation described) {
    JsonNode operation = described.json();
    String path = described.path();
    var query = new ArrayList<String>();
    for (JsonNode parameter :
        operation.path("parameters").valueStream().map(ApiExamplesTest::resolve).toList()) {
      String name = parameter.get("name").asText();
      JsonNode value =
          parameter.has("example") ? parameter.get("example") : parameter.at("/schema/default");
      if (parameter.get("in").asText().equals("path")) {
        assertThat(value.asText())
            .as("the example of %s in %s", name, described.route())
            .isNotEmpty();
        path = path.replace("{" + name + "}", value.asText());
      } else if (!value.isMissingNode()) {
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .forEach(each -> query.add(name + "=" + each.asText()));
      }
    }
    String body = null;
    if (operation.has("requestBody")) {
      // Without an example, the page would make one up from the schema.
      JsonNode given =
          resolve(operation.at("/requestBody/content/application~1json/schema")).at("/examples/0");
      assertThat(given.isObject()).as("%s has an example of its body", described.route()).isTrue();
      body = given.toString();
    }
    String uri = path + (query.isEmpty() ? "" : "?" + String.join("&", query));
    return new Example(described, uri, body);
  }

  private static JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? DOCUMENT.at(node.get("$ref").asText().substring(1)) : node;
  }
}
