package io.tallygate.trending;

import com.google.common.collect.Iterables;
import io.tallygate.api.Caller;
import io.tallygate.api.Gate;
import io.tallygate.api.Requests;
import io.tallygate.http.Call;
import io.tallygate.http.JsonWriter;
import io.tallygate.http.Query;
import io.tallygate.http.Refusal;
import io.tallygate.http.Response;
import io.tallygate.http.Routes;
import io.tallygate.model.Counter;
import io.tallygate.model.Options;
import io.vertx.core.Future;

/** The targets that gained most. */
public final class TrendingRoutes {
  private static final int DEFAULT_HOURS = 24;
  private static final int DEFAULT_PLACES = 50;

  private final Gate gate;
  private final Rankings rankings;

  public TrendingRoutes(Gate gate, Rankings rankings) {
    this.gate = gate;
    this.rankings = rankings;
  }

  public void addTo(Routes routes) {
    routes.get("/v1/trending/{type}/{counter}", this::trending);
  }

  private Future<Response> trending(Call call) {
    Caller caller = gate.callers().identify(call);
    Counter counter =
        Requests.counter(gate.requests().type(call.path("type")), call.path("counter"));
    caller.checkMayList(counter);
    if (counter.options().read() != Options.Readers.PUBLIC) {
      caller.checkIsService("see the gains of a count that is not public");
    }
    caller.actingUser(call.query().get("user"));
    return show(rankings, counter, call.query());
  }

  /** Answers for a caller that may see the counter's lists. */
  public static Future<Response> show(Rankings rankings, Counter counter, Query query) {
    if (!counter.options().trending()) {
      throw Refusal.of(
          404,
          "not_trending",
          "The counter " + counter.name() + " is not declared with trending: true.");
    }
    int hours = query.number("hours", DEFAULT_HOURS, Rankings.MAX_HOURS);
    int limit = query.number("limit", DEFAULT_PLACES, Rankings.MAX_PLACES);
    return rankings
        .of(counter, hours)
        .recover(Refusal::withoutDatabase)
        .map(ranking -> response(ranking, limit));
  }

  private static Response response(Rankings.Ranking ranking, int limit) {
    var response = Response.json(json(ranking, limit));
    return ranking.isStale() ? response.uncacheable() : response;
  }

  private static JsonWriter json(Rankings.Ranking ranking, int limit) {
    return json -> {
      json.writeStartObject();
      json.writeArrayFieldStart("items");
      for (Rankings.Place place : Iterables.limit(ranking.places(), limit)) {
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
