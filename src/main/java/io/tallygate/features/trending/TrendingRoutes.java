package io.tallygate.features.trending;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.model.ProblemException.notFound;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tallygate.api.RequestValidator;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Serves the ranking of the targets that gained most. */
public record TrendingRoutes(
    RequestValidator validator, RankingCache rankings, CounterReader reader) {
  private static final int DEFAULT_HOURS = 24;
  private static final int DEFAULT_PLACES = 50;

  /** These move up if others turn out to be hidden. */
  private static final long SPARE_PLACES = 5;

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
        .compose(ranking -> response(validator.type(request), ranking, limit));
  }

  /**
   * A target may have been hidden since the ranking was made, so each is checked again. One whose
   * state no store can tell is left out too.
   */
  private Future<Response> response(TargetType type, RankingCache.Ranking ranking, int limit) {
    List<RankingCache.Place> places =
        ranking.places().stream().limit(limit + SPARE_PLACES).toList();
    return reader
        .readAll(places.stream().map(place -> new Request.Read(type, place.id(), null)).toList())
        .map(
            answers -> {
              var items = new ArrayList<PlaceJson>();
              boolean degraded = ranking.isStale();
              for (int i = 0; i < places.size() && items.size() < limit; i++) {
                if (answers.get(i) instanceof TargetView view && view.access().isListed()) {
                  items.add(new PlaceJson(places.get(i).id(), places.get(i).gain()));
                }
                degraded |= !(answers.get(i) instanceof TargetView view) || view.degraded();
              }
              var response = Response.json(new RankingJson(items, degraded));
              return degraded ? response.uncacheable() : response;
            });
  }
}
