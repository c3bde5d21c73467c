package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallygate.testing.OpenApiValidator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The OpenAPI document is whole, and agrees with the table of routes. */
class ApiDocsTest {
  private static final JsonNode DOCUMENT = ApiDocs.joinedDocument();
  private static final Pattern PATH_PARAMETER = Pattern.compile("\\{(\\w+)}");

  @Test
  void itHasEveryRouteAndNoOther() {
    var routes = SharedGateway.routes(SharedGateway.PROCESS.port());

    assertThat(operations().keySet()).containsExactlyInAnyOrderElementsOf(routes);
  }

  @Test
  void everyOperationHasAnIdOfItsOwnAndDeclaresItsPathParameters() {
    assertThat(DOCUMENT.findValuesAsText("operationId"))
        .doesNotHaveDuplicates()
        .hasSize(operations().size());
    operations()
        .forEach(
            (route, operation) ->
                assertThat(pathParameters(operation))
                    .as(route)
                    .isEqualTo(
                        PATH_PARAMETER.matcher(route).results().map(it -> it.group(1)).toList()));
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

  private static Map<String, JsonNode> operations() {
    var operations = new LinkedHashMap<String, JsonNode>();
    for (var path : DOCUMENT.get("paths").properties()) {
      for (var method : path.getValue().properties()) {
        operations.put(
            method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(), method.getValue());
      }
    }
    return operations;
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
