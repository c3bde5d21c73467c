package io.tallygate.app.dev;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableMap;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.http.StaticFiles;
import io.vertx.core.Future;
import java.util.Map;
import java.util.stream.Stream;

/** The page that {@code dev} serves to show the TypeScript client. Creating one blocks. */
public final class DemoPage {
  /** The page counts on a type of its own, so that it works with any settings. */
  public static final Map<String, ?> TYPES =
      Map.of(
          "demo",
          ImmutableMap.of(
              "like", Map.of("kind", "reaction", "write", "users"),
              "comment", Map.of("kind", "comments", "write", "users", "list", "public")));

  private final StaticFiles files =
      new StaticFiles(
          StaticFiles.OWN_FILES_ONLY,
          Stream.of("demo/index.html", "demo/demo.css", "demo/demo.js", "console/icon.svg"));

  public void addTo(Routes routes) {
    routes
        .get("/demo", request -> file(""))
        .get("/demo/{file}", request -> file(request.path("file")));
  }

  private Future<Response> file(String name) {
    return succeededFuture(files.get(name.isEmpty() ? "index.html" : name));
  }
}
