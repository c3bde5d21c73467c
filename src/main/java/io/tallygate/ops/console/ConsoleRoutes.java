package io.tallygate.ops.console;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import io.tallygate.api.AdminInspector;
import io.tallygate.features.trending.RankingCache;
import io.tallygate.features.trending.TrendingRoutes;
import io.tallygate.model.Counter;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** The console's routes. Its files are open, and hold no data. */
public final class ConsoleRoutes {
  static final String TRY = "/admin/try/{type}/{id}/{counter}";
  private static final String TARGET = "/admin/targets/{type}/{id}";

  private final ConsoleAssets assets;
  private final TypeRegistry types;
  private final AdminInspector inspector;
  private final RankingCache rankings;
  private final boolean dev;

  /** Only with {@code dev} can the console write. */
  public ConsoleRoutes(
      Vertx vertx,
      TypeRegistry types,
      AdminInspector inspector,
      RankingCache rankings,
      boolean dev) {
    this.assets = new ConsoleAssets(vertx);
    this.types = types;
    this.inspector = inspector;
    this.rankings = rankings;
    this.dev = dev;
  }

  public void addTo(Routes routes, UnaryOperator<Endpoint> guard) {
    routes
        .get("/", assets::page)
        .get("/console/{file}", assets::file)
        .get("/admin/types", guard.apply(this::types))
        .get(
            "/admin/traffic",
            guard.apply(call -> succeededFuture(Response.json(TrafficStats.now()))))
        .get(TARGET, guard.apply(inspector::target))
        .get(TARGET + "/reactions/{counter}", guard.apply(inspector::reactors))
        .get("/admin/trending/{type}/{counter}", guard.apply(this::trending));
    if (dev) {
      routes
          .put(TRY, guard.apply(call -> inspector.react(call, true)))
          .delete(TRY, guard.apply(call -> inspector.react(call, false)));
    }
  }

  private Future<Response> trending(Call call) {
    return TrendingRoutes.show(rankings, inspector.counter(call), call.query());
  }

  private Future<Response> types(Call call) {
    return succeededFuture(
        Response.json(
            json -> {
              json.writeStartObject();
              json.writeBooleanField("dev", dev);
              json.writeArrayFieldStart("counters");
              for (TargetType type : types.all()) {
                for (Counter counter : type.counters()) {
                  write(json, type, counter);
                }
              }
              json.writeEndArray();
              json.writeEndObject();
            }));
  }

  private static void write(JsonGenerator json, TargetType type, Counter counter)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("type", type.name());
    json.writeStringField("counter", counter.name());
    json.writeStringField("kind", Ascii.toLowerCase(counter.kind().name()));
    json.writeBooleanField("trending", counter.options().trending());
    json.writeEndObject();
  }
}
