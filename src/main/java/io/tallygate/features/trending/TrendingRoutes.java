package io.tallygate.features.trending;

import com.google.common.collect.Iterables;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Query;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;

/** The targets that gained most. */
public final class TrendingRoutes {
  private static final int DEFAULT_HOURS = 24;
  private static final int DEFAULT_PLACES = 50;

  private final RequestValidator validator;
  private final RankingCache rankings;

  TrendingRoutes(RequestValidator validator, RankingCache rankings) {
    this.validator = validator;
    this.rankings = rankings;
  }

  void addTo(Routes routes) {
    routes.get("/v1/trending/{type}/{counter}", this::trending);
  }

  private Future<Response> trending(Call call) {
    Caller caller = Authenticator.callerOf(call);
    Counter counter =
        RequestValidator.counter(validator.type(call.path("type")), call.path("counter"));
    caller.checkMayList(counter);
    if (counter.options().read() != CounterOptions.Readers.PUBLIC) {
      caller.checkIsService("see the gains of a count that is not public");
    }
    caller.actingUser(call.query().get("user"));
    return show(rankings, counter, call.query());
  }

  /** Answers for a caller that may see the counter's lists. */
  public static Future<Response> show(RankingCache rankings, Counter counter, Query query) {
    if (!counter.options().trending()) {
      throw ProblemException.of(
          404,
          "not_trending",
          "The counter " + counter.name() + " is not declared with trending: true.");
    }
    int hours = query.number("hours", DEFAULT_HOURS, RankingCache.MAX_HOURS);
    int limit = query.number("limit", DEFAULT_PLACES, RankingCache.MAX_PLACES);
    return rankings
        .of(counter, hours)
        .recover(ProblemException::withoutDatabase)
        .map(ranking -> response(ranking, limit));
  }

  private static Response response(RankingCache.Ranking ranking, int limit) {
    var response = Response.json(json(ranking, limit));
    return ranking.isStale() ? response.uncacheable() : response;
  }

  private static JsonWriter json(RankingCache.Ranking ranking, int limit) {
    return json -> {
      json.writeStartObject();
      json.writeArrayFieldStart("items");
      for (RankingCache.Place place : Iterables.limit(ranking.places(), limit)) {
        json.writeStartObject();
        json.writeStringField("id", place.id());
        json.writeNumberField("count", place.gain());
        json.writeEndObject();
      }
      json.writeEndArray();
      if (ranking.isStale()) {
        json.writeBooleanField("degraded", true);
      }
      json.writeEndObject();
    };
  }
}
