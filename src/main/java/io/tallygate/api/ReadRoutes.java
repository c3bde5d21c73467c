package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.model.ProblemException.badRequest;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Answer;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.Request.Read;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBuilder;
import io.tallygate.platform.http.ProblemJson;
import io.tallygate.platform.http.QueryParams;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Reads one target, or a feed of many. */
public record ReadRoutes(RequestValidator validator, CounterReader reader) {
  private static final int MAX_FEED_IDS = 100;

  /**
   * Takes the place of a target that cannot be read or shown, so that the rest of a feed is served.
   */
  private record FailedItem(String type, String id, ProblemJson problem) {}

  public void addTo(Routes routes) {
    routes.get("/v1/targets/{type}", this::feed).get("/v1/targets/{type}/{id}", this::target);
  }

  public Future<Response> target(ApiRequest request) {
    String user = actingUserOf(request);
    var read = new Read(validator.type(request), request.pathId("id"), user);
    Caller caller = callerOf(request);
    return reader
        .read(read)
        .map(answer -> TargetJson.response(caller, read, caller.filter(read, answer)));
  }

  private Future<Response> feed(ApiRequest request) {
    String user = actingUserOf(request);
    TargetType type = validator.type(request);
    List<String> ids = feedIds(request.query());
    var reads = new ArrayList<Read>(ids.size());
    for (String id : ids) {
      reads.add(new Read(type, Ids.check("id", id), user));
    }
    return reader
        .readAll(reads)
        .map(answers -> feedResponse(callerOf(request), type, reads, answers));
  }

  /** A feed may be empty, but no ids beside an unknown parameter suggests a misspelling. */
  private static List<String> feedIds(QueryParams query) {
    List<String> ids = query.all("id");
    if (ids.isEmpty() && !query.hasOnly("user")) {
      throw badRequest("invalid_parameter", "Name the targets as ?id=1&id=2.");
    }
    if (ids.size() > MAX_FEED_IDS) {
      throw badRequest(
          "too_many_ids", "There are " + ids.size() + " ids; the most is " + MAX_FEED_IDS + ".");
    }
    return ids;
  }

  static Response feedResponse(
      Caller caller, TargetType type, List<Read> reads, List<Answer> answers) {
    var json = new JsonBuilder(TargetJson.TYPICAL_BYTES * reads.size()).raw("{\"items\":[");
    TargetJson targets = TargetJson.of(type);
    boolean degraded = false;
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      if (i > 0) {
        json.raw(',');
      }
      Answer answer = caller.filter(read, answers.get(i));
      if (answer instanceof TargetView view) {
        targets.append(json, caller, read, view);
      } else {
        json.value(new FailedItem(type.name(), read.id(), ProblemJson.of((Problem) answer)));
      }
      degraded |= !(answers.get(i) instanceof TargetView found) || found.degraded();
    }
    var response = json.raw("]}").toResponse();
    return degraded ? response.uncacheable() : response;
  }
}
