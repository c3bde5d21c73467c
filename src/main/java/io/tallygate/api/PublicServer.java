package io.tallygate.api;

import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.ratelimit.RateLimitedWriter;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.Settings;
import io.tallygate.platform.http.Listener;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.function.Supplier;

/** The public listener and its routes. */
public final class PublicServer {
  private static final String TARGET = "/v1/targets/{type}/{id}";

  private PublicServer() {}

  /**
   * Listens on the calling event loop, with that loop's own services.
   *
   * @param open whether a caller with no credentials is a service, which suits only {@code dev}
   */
  public static Future<Listener> listen(
      Vertx vertx, Supplier<Settings> current, boolean open, Services services) {
    Settings settings = current.get();
    HttpSettings http = open ? settings.http().uncached() : settings.http();
    return vertx
        .executeBlocking(ApiDocs::load)
        .compose(
            loaded ->
                Listener.listen(
                    vertx, "public", settings.listen(), routes(current, open, services), http));
  }

  static Routes routes(Supplier<Settings> current, boolean open, Services services) {
    var authenticator = new Authenticator(current, open, services.tokens());
    var validator = new RequestValidator(current.get().types(), Clock.systemUTC());
    var gate =
        new Gate(
            authenticator,
            validator,
            new RateLimitedWriter(services.counting(), services.limiter()));
    var writes = new WriteRoutes(authenticator, validator, gate.writes());
    var reads = new ReadRoutes(authenticator, validator, services.counting());
    var lists = new ListRoutes(authenticator, validator, services.lists());
    var docs = ApiDocs.load();
    Routes routes =
        new Routes(authenticator::identifying)
            .put(TARGET + "/reactions/{counter}", writes::react)
            .delete(TARGET + "/reactions/{counter}", writes::unreact)
            .post(TARGET + "/counters/{counter}", writes::add)
            .post("/v1/changes", writes::changes)
            .get(TARGET, reads::target)
            .get("/v1/targets/{type}", reads::feed)
            .get(TARGET + "/reactions/{counter}", lists::reactors)
            .get("/v1/users/{user}/reactions/{type}/{counter}", lists::reactedTo)
            .get("/v1/openapi.json", docs::document)
            .get("/v1/docs", docs::page)
            .get("/v1/docs/{file}", docs::file);
    services.moreRoutes().accept(routes, gate);
    return routes;
  }
}
