package io.tallygate.api;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tallygate.platform.JarResource;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.http.StaticFiles;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Serves the OpenAPI document and the page that shows it. Creating one reads files, and blocks. */
public final class ApiDocs {
  /** The files under {@code openapi/}, in the order in which the page shows them. */
  private static final List<String> PARTS =
      List.of(
          "common",
          "reactions",
          "tallies",
          "targets",
          "metadata",
          "batches",
          "exact",
          "comments",
          "trending",
          "events",
          "health",
          "docs",
          "admin-monitoring",
          "admin-jobs",
          "admin-targets",
          "admin-users",
          "problems");

  /** Images may be data URLs, because that is how the style sheet holds its icons. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:;"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  /** The page's links are relative, so it cannot be served with the slash. */
  private static final Response TO_PAGE = Response.empty(308).withHeader("Location", "../docs");

  private final Response document =
      StaticFiles.response("application/json", joinedDocument().toString());
  private final StaticFiles page = new StaticFiles(POLICY, Stream.of("openapi/page/index.html"));
  private final String ui = JarResource.webjarFolder("org.webjars", "swagger-ui");
  private final StaticFiles files =
      new StaticFiles(
          POLICY,
          Stream.of("openapi/page/start.js", ui + "swagger-ui-bundle.js", ui + "swagger-ui.css"));

  public void addTo(Routes routes) {
    routes
        .get("/v1/openapi.json", request -> succeededFuture(document))
        .get("/v1/docs", request -> succeededFuture(page.get("index.html")))
        .get("/v1/docs/{file}", request -> succeededFuture(file(request.path("file"))));
  }

  private Response file(String name) {
    return name.isEmpty() ? TO_PAGE : files.get(name);
  }

  /** Reads the parts of the document, and joins them. */
  public static ObjectNode joinedDocument() {
    var yaml = YAMLMapper.builder().enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).build();
    ObjectNode whole = yaml.createObjectNode();
    for (String part : PARTS) {
      String path = "openapi/" + part + ".yaml";
      try {
        join(whole, yaml.readTree(JarResource.text(path)), path + "#");
      } catch (JsonProcessingException e) {
        throw new UncheckedIOException(path, e);
      }
    }
    return whole;
  }

  /** Merges maps and appends lists. Jackson's own merge would let one part overwrite another. */
  static void join(JsonNode whole, JsonNode part, String where) {
    if (whole instanceof ArrayNode list && part instanceof ArrayNode more) {
      list.addAll(more);
    } else if (whole instanceof ObjectNode map && part.isObject()) {
      for (var field : part.properties()) {
        JsonNode earlier = map.putIfAbsent(field.getKey(), field.getValue());
        if (earlier != null) {
          join(earlier, field.getValue(), where + "/" + field.getKey());
        }
      }
    } else {
      throw new IllegalStateException(where + " is already given by an earlier part");
    }
  }
}
