package io.tallygate.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The OpenAPI document's schemas keep to the forms that code generators handle well. */
class ApiSchemasTest {
  private static final JsonNode DOCUMENT = ApiDocs.joinedDocument();
  private static final JsonNode SCHEMAS = DOCUMENT.at("/components/schemas");

  /** A generator would make up a name for any other. */
  @Test
  void everyObjectIsANamedSchema() {
    assertThat(DOCUMENT.findValues("application/json"))
        .filteredOn(content -> !content.get("schema").has("$ref"))
        .as("bodies with no name, of which the only one is this document")
        .containsExactly(
            DOCUMENT.at("/paths/~1v1~1openapi.json/get/responses/200/content/application~1json"));
    fields()
        .forEach(
            (name, field) ->
                assertThat(field.findValuesAsText("type")).as(name).doesNotContain("object"));
  }

  /**
   * Jackson's clients take a value to match every variant, and Kotlin's demand the fields of all of
   * them. So a union is one object with optional fields, and {@code if} says which go together.
   */
  @Test
  void noUnionNeedsAClientToPickAVariant() {
    assertThat(DOCUMENT.findValues("oneOf")).isEmpty();
    assertThat(DOCUMENT.findValues("anyOf")).isEmpty();
  }

  @Test
  void everyIntegerButAnHttpStatusHas64Bits() {
    var all = fields();
    SCHEMAS.forEachEntry(all::put);

    all.forEach(
        (name, schema) -> {
          if (schema.path("type").toString().contains("integer") && !name.endsWith(".status")) {
            assertThat(schema.path("format").asText()).as(name).isEqualTo("int64");
          }
        });
  }

  /** Unless a schema allows them in so many words, Gson's clients throw on a new field. */
  @Test
  void repliesMayGainFieldsAndRequestsAreClosed() {
    var ofRequests = new HashSet<JsonNode>();
    DOCUMENT.findValues("requestBody").forEach(body -> addReferenced(body, ofRequests));

    SCHEMAS.forEachEntry(
        (name, schema) -> {
          if (schema.has("properties")) {
            assertThat(schema.path("additionalProperties").toString())
                .as(name)
                .isEqualTo(Boolean.toString(!ofRequests.contains(schema)));
          }
        });
  }

  /** A client throws on a value that its enum lacks. A list that may grow is x-extensible-enum. */
  @Test
  void onlyTheListsThatCannotGrowAreEnums() {
    assertThat(fields().values()).noneMatch(field -> field.findValue("enum") != null);
    assertThat(SCHEMAS.properties())
        .filteredOn(schema -> schema.getValue().has("enum"))
        .map(Map.Entry::getKey)
        .containsExactlyInAnyOrder("ChangeOp", "JobState", "ReservationState", "TargetState");
  }

  private static Map<String, JsonNode> fields() {
    var fields = new LinkedHashMap<String, JsonNode>();
    SCHEMAS.forEachEntry(
        (name, schema) ->
            schema
                .path("properties")
                .forEachEntry((key, field) -> fields.put(name + "." + key, field)));
    return fields;
  }

  private static void addReferenced(JsonNode from, Set<JsonNode> found) {
    for (String reference : from.findValuesAsText("$ref")) {
      JsonNode schema = DOCUMENT.at(reference.substring(1));
      if (found.add(schema)) {
        addReferenced(schema, found);
      }
    }
  }
}
