package io.tallygate.ops.console;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.base.Ascii;
import io.tallygate.api.ListRoutes;
import io.tallygate.api.ReadRoutes;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.RequestValidator.UncheckedWrite;
import io.tallygate.api.TargetJson;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.counters.CounterWriter;
import io.tallygate.features.comments.AuthorRoutes;
import io.tallygate.features.history.HistoryRoutes;
import io.tallygate.features.rankings.RankingRoutes;
import io.tallygate.model.Counter;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;

/** The admin routes from which the console gets its data. Only with {@code dev} can it react. */
public record ConsoleRoutes(RequestValidator validator, CounterWriter writer, boolean dev) {
  static final String TRY = "/admin/try/{type}/{id}/{counter}";

  private record TypesJson(boolean dev, String userType, List<CounterJson> counters) {}

  private record KeyJson(String name, List<String> may) {}

  private record CounterJson(
      String type, String counter, String kind, boolean trending, int historyDays) {
    static CounterJson of(Counter counter) {
      String kind = Ascii.toLowerCase(counter.kind().name());
      return new CounterJson(
          counter.type(),
          counter.name(),
          kind,
          counter.options().trending(),
          counter.options().historyDays());
    }
  }

  public void addTo(
      Routes routes,
      ReadRoutes reads,
      ListRoutes lists,
      RankingRoutes trending,
      AuthorRoutes authors,
      HistoryRoutes history) {
    routes
        .get("/admin/types", this::listTypes)
        .get("/admin/key", ConsoleRoutes::showKey)
        .get("/admin/traffic", request -> succeededFuture(Response.json(TrafficStats.now())))
        .get("/admin/targets/{type}/{id}", reads::target)
        .get("/admin/targets/{type}/{id}/reactions/{counter}", lists::reactors)
        .get(
            "/admin/users/{user}/reactions/{type}/{counter}",
            request -> lists.reactedTo(request, true))
        .get("/admin/targets/{type}/{id}/counters/{counter}/history", history::history)
        .get("/admin/users/{user}/comments/{type}", request -> authors.comments(request, true))
        .get("/admin/trending/{type}/{counter}", trending::trending);
    if (dev) {
      routes
          .put(TRY, request -> react(request, true))
          .delete(TRY, request -> react(request, false));
    }
  }

  private Future<Response> listTypes(ApiRequest request) {
    var counters = validator.types().counters().map(CounterJson::of).toList();
    return succeededFuture(
        Response.json(new TypesJson(dev, validator.types().userType().name(), counters)));
  }

  private static Future<Response> showKey(ApiRequest request) {
    NamedKey key = Authenticator.keyOf(request);
    var may = Right.OF_ADMINS.stream().filter(key::may).map(Right::word).toList();
    return succeededFuture(Response.json(new KeyJson(key.name(), may)));
  }

  /** The write is durable, so that the list of reactors shows it at once. */
  private Future<Response> react(ApiRequest request, boolean on) {
    Caller admin = Authenticator.callerOf(request);
    var write = validator.react(admin, UncheckedWrite.of(request, true), on, null);
    return writer.write(write).map(answer -> TargetJson.response(admin, write, answer));
  }
}
