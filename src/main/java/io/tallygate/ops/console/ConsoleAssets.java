package io.tallygate.ops.console;

import com.google.common.base.Suppliers;
import io.tallygate.platform.JarResource;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.http.StaticFiles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Serves the console's files, which hold no data and so need no key. */
public final class ConsoleAssets {
  private static final List<String> OWN_FILES =
      List.of(
          "index.html",
          "console.css",
          "icon.svg",
          "actions.js",
          "address.js",
          "admin.js",
          "charts.js",
          "dom.js",
          "draw.js",
          "jobs.js",
          "letters.js",
          "main.js",
          "pages.js",
          "rankings.js",
          "refresh.js",
          "session.js",
          "summaries.js",
          "target-actions.js",
          "target.js",
          "trying.js",
          "user-actions.js",
          "user.js");

  private ConsoleAssets() {}

  /** The files are read from the jar when one is first asked for. */
  public static void addTo(Routes routes, Vertx vertx) {
    Supplier<Future<StaticFiles>> loaded =
        Suppliers.memoize(() -> vertx.executeBlocking(ConsoleAssets::load, false));
    routes
        .get("/", request -> loaded.get().map(files -> files.get("index.html")))
        .get(
            "/console/{file}",
            request -> loaded.get().map(files -> files.get(request.path("file"))));
  }

  private static StaticFiles load() {
    String charts = JarResource.webjarFolder("org.webjars.npm", "uplot") + "dist/";
    return new StaticFiles(
        StaticFiles.OWN_FILES_ONLY,
        Stream.concat(
            OWN_FILES.stream().map(name -> "console/" + name),
            Stream.of(charts + "uPlot.iife.min.js", charts + "uPlot.min.css")));
  }
}
