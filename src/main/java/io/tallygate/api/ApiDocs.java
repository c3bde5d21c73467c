package io.tallygate.api;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Suppliers;
import io.netty.buffer.Unpooled;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.JarResource;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.internal.buffer.BufferInternal;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Serves the OpenAPI document and the page that shows it, from replies that are made once. */
public final class ApiDocs {
  /** The files under {@code openapi/}, in the order in which the page shows them. */
  private static final List<String> PARTS =
      List.of(
          "common",
          "reactions",
          "tallies",
          "targets",
          "batches",
          "exact",
          "comments",
          "trending",
          "events",
          "health",
          "docs",
          "problems");

  /** The style sheet holds its icons as data URLs. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:;"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private static final Supplier<ApiDocs> SHARED = Suppliers.memoize(ApiDocs::new);

  private final Response document = reply("application/json", joinedDocument().toString());
  private final Response page =
      reply("text/html; charset=utf-8", JarResource.text("openapi/page/index.html"))
          .withHeader("Content-Security-Policy", POLICY);
  private final Map<String, Response> files =
      Map.of(
          "start.js", script(JarResource.text("openapi/page/start.js")),
          "swagger-ui-bundle.js", script(swaggerUi("swagger-ui-bundle.js")),
          "swagger-ui.css", reply("text/css; charset=utf-8", swaggerUi("swagger-ui.css")));

  private ApiDocs() {}

  /** Returns the one that all event loops share. The first call blocks. */
  public static ApiDocs load() {
    return SHARED.get();
  }

  public void addTo(Routes routes) {
    routes
        .get("/v1/openapi.json", this::document)
        .get("/v1/docs", this::page)
        .get("/v1/docs/{file}", this::file);
  }

  Future<Response> document(Call call) {
    return succeededFuture(document);
  }

  Future<Response> page(Call call) {
    return succeededFuture(page);
  }

  Future<Response> file(Call call) {
    String name = call.path("file");
    Response file = files.get(name);
    if (file == null) {
      throw ProblemException.of(
          404, "unknown_route", "The page has no file " + ProblemException.quote(name) + ".");
    }
    return succeededFuture(file);
  }

  /** Reads the parts of the document, and joins them. It blocks. */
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

  /** Maps merge and lists grow. Jackson's own merge would let one part overwrite another. */
  static void join(JsonNode whole, JsonNode part, String where) {
    if (whole instanceof ArrayNode list && part instanceof ArrayNode more) {
      list.addAll(more);
    } else if (whole instanceof ObjectNode map && part.isObject()) {
      part.forEachEntry(
          (name, value) -> {
            JsonNode earlier = map.putIfAbsent(name, value);
            if (earlier != null) {
              join(earlier, value, where + "/" + name);
            }
          });
    } else {
      throw new IllegalStateException(where + " is already given by an earlier part");
    }
  }

  private static String swaggerUi(String file) {
    return JarResource.webjar("org.webjars", "swagger-ui", file);
  }

  private static Response script(String text) {
    return reply("text/javascript; charset=utf-8", text);
  }

  /** Netty would copy a heap buffer for each reply, and hold the copy while a client is slow. */
  private static Response reply(String contentType, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    var body = BufferInternal.buffer(Unpooled.directBuffer(bytes.length).writeBytes(bytes));
    return new Response(
        200,
        contentType,
        body,
        Map.of("X-Content-Type-Options", "nosniff", "ETag", Response.tagOf(bytes)));
  }
}
