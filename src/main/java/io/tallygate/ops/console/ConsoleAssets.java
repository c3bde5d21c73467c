package io.tallygate.ops.console;

import com.google.common.base.Suppliers;
import com.google.common.io.Files;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.JarResource;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The console's files, read from the jar when they are first asked for. */
final class ConsoleAssets {
  private static final String PAGE = "index.html";
  private static final List<String> OWN =
      List.of(
          PAGE,
          "console.css",
          "icon.svg",
          "main.js",
          "admin.js",
          "dom.js",
          "charts.js",
          "targets.js",
          "upkeep.js");
  private static final List<String> CHARTS = List.of("uPlot.iife.min.js", "uPlot.min.css");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  /** Trusted Types make the browser itself refuse to parse a string as markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final Supplier<Future<Map<String, Response>>> files;

  ConsoleAssets(Vertx vertx) {
    this.files = Suppliers.memoize(() -> vertx.executeBlocking(ConsoleAssets::read, false));
  }

  Future<Response> page(Call call) {
    return named(PAGE);
  }

  Future<Response> file(Call call) {
    return named(call.path("file"));
  }

  private Future<Response> named(String name) {
    return files.get().map(all -> all.get(name)).map(file -> file == null ? unknown(name) : file);
  }

  private static Response unknown(String name) {
    throw ProblemException.of(
        404, "unknown_route", "The console has no file " + ProblemException.quote(name) + ".");
  }

  private static Map<String, Response> read() {
    var files = new HashMap<String, Response>();
    OWN.forEach(name -> files.put(name, reply(name, JarResource.text("console/" + name))));
    for (String name : CHARTS) {
      files.put(name, reply(name, JarResource.webjar("org.webjars.npm", "uplot", "dist/" + name)));
    }
    return files;
  }

  private static Response reply(String name, String text) {
    return Response.text(TYPES.get(Files.getFileExtension(name)) + "; charset=utf-8", text)
        .withHeader("Content-Security-Policy", POLICY)
        .withHeader("X-Content-Type-Options", "nosniff");
  }
}
