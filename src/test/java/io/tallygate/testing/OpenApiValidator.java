package io.tallygate.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.keyword.AnnotationKeyword;
import io.tallygate.api.ApiDocs;
import io.vertx.core.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Checks replies against the OpenAPI document, as in {@code check(client.read("42"))}.
 *
 * <p>It is stricter than a client should be. A field that the document does not name fails, and so
 * do a value that its {@code x-extensible-enum} lacks, and a problem whose code is not among the
 * examples of its response.
 */
public final class OpenApiValidator {
  private static final String LOCATION = "urn:tallygate:openapi";
  private static final String EXPORT_LINE = "/components/schemas/UserExportLine";
  private static final JsonNode DOCUMENT = forbidUnknowns(ApiDocs.joinedDocument());
  private static final SchemaRegistry SCHEMAS = schemas();

  private OpenApiValidator() {}

  /** Returns the reply, or fails if the document does not allow it. */
  public static Reply check(Reply reply) {
    String listed = operation(reply) + "/responses/" + reply.status();
    boolean isListed = DOCUMENT.at(listed).isObject();
    require(reply, isListed || reply.status() >= 400, "the status is not documented");
    String response = resolve(isListed ? listed : operation(reply) + "/responses/default");
    checkHeaders(reply, response + "/headers");
    if (reply.text().isEmpty()) {
      require(reply, !DOCUMENT.at(response).has("content"), "the body is missing");
    } else {
      checkBody(reply, response + "/content/" + escape(mediaType(reply)));
    }
    return reply;
  }

  /** Returns the {@code operationId} of the route that was called. */
  public static String operationId(Reply reply) {
    return DOCUMENT.at(operation(reply)).get("operationId").asText();
  }

  /** Returns the errors of a value against the schema at this JSON pointer. */
  public static List<String> schemaErrors(String schema, String json) {
    var location = SchemaLocation.of(LOCATION + "#" + schema);
    var errors = SCHEMAS.getSchema(location).validate(json, InputFormat.JSON);
    return errors.stream().map(Object::toString).toList();
  }

  private static void checkHeaders(Reply reply, String headers) {
    for (var entry : DOCUMENT.at(headers).properties()) {
      String name = entry.getKey();
      String header = resolve(headers + "/" + name);
      String value = reply.headers().get(name);
      if (value == null) {
        require(reply, !DOCUMENT.at(header + "/required").asBoolean(), name + " is missing");
      } else {
        boolean isText = DOCUMENT.at(header + "/schema/type").asText().equals("string");
        var faults = schemaErrors(header + "/schema", isText ? Json.encode(value) : value);
        require(reply, faults.isEmpty(), name + " is wrong: " + faults);
      }
    }
  }

  private static void checkBody(Reply reply, String content) {
    require(reply, DOCUMENT.at(content).isObject(), "the content type is not documented");
    if (mediaType(reply).equals("application/x-ndjson")) {
      for (String line : reply.text().lines().toList()) {
        var faults = schemaErrors(EXPORT_LINE, line);
        require(reply, faults.isEmpty(), faults.toString());
      }
    } else if (mediaType(reply).endsWith("json")) {
      var faults = schemaErrors(content + "/schema", reply.text());
      require(reply, faults.isEmpty(), faults.toString());
    }
    if (reply.status() >= 400) {
      var example = DOCUMENT.at(content + "/examples/" + reply.code() + "/value");
      boolean isKnown = example.path("status").asInt() == reply.status();
      require(reply, isKnown, "the code is not documented for this route and status");
    }
  }

  private static String operation(Reply reply) {
    String path = reply.path().replaceFirst("\\?.*", "");
    return DOCUMENT
        .get("paths")
        .propertyStream()
        .map(Map.Entry::getKey)
        .filter(pattern -> path.matches(pattern.replaceAll("\\{\\w+}", "[^/]*")))
        .map(pattern -> "/paths/" + escape(pattern) + "/" + reply.method().toLowerCase(Locale.ROOT))
        .filter(pointer -> DOCUMENT.at(pointer).isObject())
        .findFirst()
        .orElseThrow(() -> failure(reply, "the route is not documented"));
  }

  private static String resolve(String pointer) {
    JsonNode reference = DOCUMENT.at(pointer).get("$ref");
    return reference == null ? pointer : reference.asText().substring(1);
  }

  private static String mediaType(Reply reply) {
    return String.valueOf(reply.headers().get("Content-Type")).replaceFirst(";.*", "");
  }

  private static String escape(String name) {
    return name.replace("~", "~0").replace("/", "~1");
  }

  private static void require(Reply reply, boolean holds, String otherwise) {
    if (!holds) {
      throw failure(reply, otherwise);
    }
  }

  private static AssertionError failure(Reply reply, String fault) {
    return new AssertionError("Against the OpenAPI document, " + fault + ", in " + reply);
  }

  private static JsonNode forbidUnknowns(JsonNode document) {
    for (JsonNode schema : document.findParents("properties")) {
      // One with no type is a condition, which names only some of the fields.
      if (schema.has("type")) {
        ((ObjectNode) schema).set("additionalProperties", BooleanNode.FALSE);
      }
    }
    for (JsonNode schema : document.findParents("x-extensible-enum")) {
      ((ObjectNode) schema).set("enum", ((ObjectNode) schema).remove("x-extensible-enum"));
    }
    return document;
  }

  private static SchemaRegistry schemas() {
    // The library reads the whole document as a schema, to find the schemas inside it.
    var dialect = Dialect.builder(Dialects.getDraft202012());
    DOCUMENT.fieldNames().forEachRemaining(name -> dialect.keyword(new AnnotationKeyword(name)));
    var config = SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build();
    return SchemaRegistry.withDialect(
        dialect.build(),
        registry ->
            registry.schemaRegistryConfig(config).schemas(Map.of(LOCATION, DOCUMENT.toString())));
  }
}
