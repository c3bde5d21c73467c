package io.tallygate.features.trending;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.model.ProblemException.notFound;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tallygate.api.RequestValidator;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.List;

/** Serves the ranking of the targets that gained most. */
public record TrendingRoutes(RequestValidator validator, RankingCache rankings) {
  private static final int DEFAULT_HOURS = 24;
  private static final int DEFAULT_PLACES = 50;

  private record PlaceJson(String id, long count) {}

  private record RankingJson(
      List<PlaceJson> items, @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean degraded) {}

  void addTo(Routes routes) {
    routes.get("/v1/trending/{type}/{counter}", this::trending);
  }

  public Future<Response> trending(ApiRequest request) {
    Counter counter = validator.counter(request);
    callerOf(request).checkMayList(counter);
    if (counter.options().read() != CounterOptions.Readers.PUBLIC) {
      callerOf(request).checkIsService("see the gains of a count that is not public");
    }
    checkUserParameter(request);
    if (!counter.options().trending()) {
      throw notFound(
          "not_trending",
          "The counter " + counter.name() + " is not declared with trending: true.");
    }
    int hours = request.query().number("hours", DEFAULT_HOURS, RankingCache.MAX_HOURS);
    int limit = request.query().number("limit", DEFAULT_PLACES, RankingCache.MAX_PLACES);
    return rankings
        .of(counter, hours)
        .recover(ProblemException::withoutDatabase)
        .map(ranking -> response(ranking, limit));
  }

  private static Response response(RankingCache.Ranking ranking, int limit) {
    var places = ranking.places().stream().limit(limit).map(p -> new PlaceJson(p.id(), p.gain()));
    var json = new RankingJson(places.toList(), ranking.isStale());
    return json.degraded ? Response.json(json).uncacheable() : Response.json(json);
  }
}
