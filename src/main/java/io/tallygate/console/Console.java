package io.tallygate.console;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import io.tallygate.api.Inspection;
import io.tallygate.http.Call;
import io.tallygate.http.Endpoint;
import io.tallygate.http.Response;
import io.tallygate.http.Routes;
import io.tallygate.model.Counter;
import io.tallygate.model.Model;
import io.tallygate.model.TargetType;
import io.tallygate.trending.Rankings;
import io.tallygate.trending.TrendingRoutes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.function.UnaryOperator;

/** The console's routes. Its files are open, and hold no data. */
public final class Console {
  static final String TRY = "/admin/try/{type}/{id}/{counter}";
  private static final String TARGET = "/admin/targets/{type}/{id}";

  private final Assets assets;
  private final Model model;
  private final Inspection inspection;
  private final Rankings rankings;
  private final boolean dev;

  /** Only with {@code dev} can the console write. */
  public Console(Vertx vertx, Model model, Inspection inspection, Rankings rankings, boolean dev) {
    this.assets = new Assets(vertx);
    this.model = model;
    this.inspection = inspection;
    this.rankings = rankings;
    this.dev = dev;
  }

  public void addTo(Routes routes, UnaryOperator<Endpoint> guard) {
    routes
        .get("/", assets::page)
        .get("/console/{file}", assets::file)
        .get("/admin/types", guard.apply(this::types))
        .get("/admin/traffic", guard.apply(call -> succeededFuture(Response.json(Traffic.now()))))
        .get(TARGET, guard.apply(inspection::target))
        .get(TARGET + "/reactions/{counter}", guard.apply(inspection::reactors))
        .get("/admin/trending/{type}/{counter}", guard.apply(this::trending));
    if (dev) {
      routes
          .put(TRY, guard.apply(call -> inspection.react(call, true)))
          .delete(TRY, guard.apply(call -> inspection.react(call, false)));
    }
  }

  private Future<Response> trending(Call call) {
    return TrendingRoutes.show(rankings, inspection.counter(call), call.query());
  }

  private Future<Response> types(Call call) {
    return succeededFuture(
        Response.json(
            json -> {
              json.writeStartObject();
              json.writeBooleanField("dev", dev);
              json.writeArrayFieldStart("counters");
              for (TargetType type : model.types()) {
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
