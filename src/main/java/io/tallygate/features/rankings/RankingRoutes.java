package io.tallygate.features.rankings;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.model.ProblemException.notFound;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.tallygate.api.RequestValidator;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.Ids;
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
import java.util.function.Function;
import java.util.function.Predicate;

/** Serves the targets with the largest counts, and those that gained most. */
public record RankingRoutes(RequestValidator validator, Rankings rankings, CounterReader reader) {
  private static final int DEFAULT_HOURS = 24;
  private static final int DEFAULT_PLACES = 50;

  /** These move up if others turn out to be hidden. */
  private static final long SPARE_PLACES = 5;

  private record RankingJson(
      List<Ranking.Place> items, @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean degraded) {}

  void addTo(Routes routes) {
    routes
        .get("/v1/trending/{type}/{counter}", this::trending)
        .get("/v1/top/{type}/{counter}", this::top);
  }

  public Future<Response> trending(ApiRequest request) {
    Counter counter = rankedCounter(request, "trending", CounterOptions::trending);
    int hours = request.query().number("hours", DEFAULT_HOURS, TrendingWindow.MAX_HOURS);
    return respond(request, tag -> rankings.trending(counter, hours, tag));
  }

  private Future<Response> top(ApiRequest request) {
    Counter counter = rankedCounter(request, "top", CounterOptions::top);
    return respond(request, tag -> rankings.top(counter, tag));
  }

  private Counter rankedCounter(ApiRequest request, String option, Predicate<CounterOptions> isOn) {
    Counter counter = validator.counter(request);
    callerOf(request).checkMayList(counter);
    if (counter.options().read() != CounterOptions.Readers.PUBLIC) {
      callerOf(request).checkIsService("see a ranking by a count that is not public");
    }
    checkUserParameter(request);
    if (!isOn.test(counter.options())) {
      throw notFound(
          "not_" + option,
          "The counter " + counter.name() + " is not declared with " + option + ": true.");
    }
    return counter;
  }

  private Future<Response> respond(
      ApiRequest request, Function<String, Future<Ranking>> rankingOfTag) {
    int limit = request.query().number("limit", DEFAULT_PLACES, Ranking.MAX_PLACES);
    String tag = request.query().get("tag");
    return rankingOfTag
        .apply(tag == null ? "" : Ids.check("tag", tag))
        .recover(ProblemException::withoutDatabase)
        .compose(ranking -> response(validator.type(request), ranking, limit));
  }

  /**
   * A target may have been hidden since the ranking was made, so each is checked again. One whose
   * state no store can tell is left out too.
   */
  private Future<Response> response(TargetType type, Ranking ranking, int limit) {
    List<Ranking.Place> places = ranking.places().stream().limit(limit + SPARE_PLACES).toList();
    return reader
        .readAll(places.stream().map(place -> new Request.Read(type, place.id(), null)).toList())
        .map(
            answers -> {
              var items = new ArrayList<Ranking.Place>();
              boolean degraded = ranking.isOlderThan(Ranking.MAX_AGE);
              for (int i = 0; i < places.size() && items.size() < limit; i++) {
                if (answers.get(i) instanceof TargetView view && view.access().isListed()) {
                  items.add(places.get(i));
                }
                degraded |= !(answers.get(i) instanceof TargetView view) || view.degraded();
              }
              var response = Response.json(new RankingJson(items, degraded));
              return degraded ? response.uncacheable() : response;
            });
  }
}
