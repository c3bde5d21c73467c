package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallygate.testing.OpenApiValidator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The OpenAPI document is whole, and agrees with the table of routes. */
class ApiDocsTest {
  private static final JsonNode DOCUMENT = ApiDocs.joinedDocument();
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

  private static final String RELEASED =
      """
      add                 POST    /v1/targets/{type}/{id}/counters/{counter}
      applyChanges        POST    /v1/changes
      cancelReservation   POST    /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}/cancel
      confirmReservation  POST    /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}/confirm
      deleteComment       DELETE  /v1/targets/{type}/{id}/comments/{comment}
      getComment          GET     /v1/targets/{type}/{id}/comments/{comment}
      getDocsFile         GET     /v1/docs/{file}
      getDocsPage         GET     /v1/docs
      getLevels           GET     /v1/targets/{type}/{id}/counters/{counter}
      getOpenApi          GET     /v1/openapi.json
      getReservation      GET     /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}
      getTarget           GET     /v1/targets/{type}/{id}
      getTargets          GET     /v1/targets/{type}
      listReactedTo       GET     /v1/users/{user}/reactions/{type}/{counter}
      listReactors        GET     /v1/targets/{type}/{id}/reactions/{counter}
      listReplies         GET     /v1/targets/{type}/{id}/comments/{comment}/replies
      listThreads         GET     /v1/targets/{type}/{id}/comments
      listTrending        GET     /v1/trending/{type}/{counter}
      pollEvents          GET     /v1/events
      postComment         POST    /v1/targets/{type}/{id}/comments
      react               PUT     /v1/targets/{type}/{id}/reactions/{counter}
      reserve             PUT     /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}
      setTotal            PUT     /v1/targets/{type}/{id}/counters/{counter}
      unreact             DELETE  /v1/targets/{type}/{id}/reactions/{counter}
      """;

  @Test
  void itHasEveryPublicRouteAndNoOther() {
    var routes = SharedGateway.routes(SharedGateway.PROCESS.port());

    assertThat(Operation.all())
        .filteredOn(operation -> !operation.isAdmin())
        .map(Operation::route)
        .containsExactlyInAnyOrderElementsOf(routes);
  }

  @Test
  void itHasEveryAdminRouteAndNoOther() {
    var routes = new ArrayList<>(SharedGateway.routes(SharedGateway.PROCESS.adminPort()));
    // The console's files are not for programs, and readiness is described as a public route.
    routes.removeAll(List.of("GET /", "GET /console/{file}", "GET /health/ready"));

    assertThat(Operation.all())
        .filteredOn(Operation::isAdmin)
        .map(Operation::route)
        .containsExactlyInAnyOrderElementsOf(routes);
  }

  @Test
  void theAdminKeyIsForTheRoutesUnderAdmin() {
    for (Operation operation : Operation.all()) {
      assertThat(operation.json().path("security").findValue("adminKey") != null)
          .as(operation.route())
          .isEqualTo(operation.path().startsWith("/admin/"));
    }
  }

  /** Clients that were generated from a release call these by name. */
  @Test
  void everyReleasedOperationKeepsItsIdAndItsPath() {
    assertThat(Operation.all())
        .map(operation -> operation.id() + " " + operation.route())
        .containsAll(RELEASED.replaceAll(" +", " ").lines().toList());
  }

  @Test
  void everyOperationHasAnIdOfItsOwnAndDeclaresItsPathParameters() {
    assertThat(DOCUMENT.findValuesAsText("operationId"))
        .doesNotHaveDuplicates()
        .hasSize(Operation.all().size());
    for (Operation operation : Operation.all()) {
      assertThat(pathParameters(operation.json()))
          .as(operation.route())
          .isEqualTo(
              PATH_PARAMETER.matcher(operation.path()).results().map(it -> it.group(1)).toList());
    }
  }

  @Test
  void everyReferenceLeadsSomewhere() {
    assertThat(DOCUMENT.findValuesAsText("$ref"))
        .isNotEmpty()
        .allMatch(reference -> DOCUMENT.at(reference.substring(1)).isObject());
  }

  @Test
  void examplesFitTheirSchemas() {
    for (var schema : DOCUMENT.at("/components/schemas").properties()) {
      schema.getValue().path("examples").forEach(example -> assertFits(schema.getKey(), example));
    }
    for (JsonNode content : DOCUMENT.findValues("application/problem+json")) {
      for (var example : content.get("examples").properties()) {
        assertFits("Problem", example.getValue().get("value"));
        assertThat(example.getValue().at("/value/code").asText()).isEqualTo(example.getKey());
      }
    }
  }

  @Test
  void partsShareMapsAndListsButNoValue() throws IOException {
    var whole = json("{'tags': [1], 'path': {'get': 1}}");

    ApiDocs.join(whole, json("{'tags': [2], 'path': {'put': 2}}"), "second#");

    assertThat(whole).isEqualTo(json("{'tags': [1, 2], 'path': {'get': 1, 'put': 2}}"));
    assertThatThrownBy(() -> ApiDocs.join(whole, json("{'path': {'put': 3}}"), "third#"))
        .hasMessageContaining("third#/path/put");
  }

  private static void assertFits(String schema, JsonNode example) {
    assertThat(OpenApiValidator.schemaErrors("/components/schemas/" + schema, example.toString()))
        .isEmpty();
  }

  private static List<String> pathParameters(JsonNode operation) {
    return operation
        .path("parameters")
        .valueStream()
        .map(each -> each.has("$ref") ? DOCUMENT.at(each.get("$ref").asText().substring(1)) : each)
        .filter(parameter -> parameter.get("in").asText().equals("path"))
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().readTree(text.replace('\'', '"'));
  }
}
