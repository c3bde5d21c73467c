package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.quote;

import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Answer;
import io.tallygate.model.Ids;
import io.tallygate.model.Request.Read;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBuilder;
import io.tallygate.platform.http.QueryParams;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;

/** Reads one target, or a feed of many. */
public record ReadRoutes(RequestValidator validator, CounterReader reader) {
  private static final int MAX_FEED_IDS = 100;

  /** Answers a feed as a stream of events. */
  @FunctionalInterface
  public interface Streams {
    Future<Response> open(ApiRequest request, List<Read> reads);
  }

  public void addTo(Routes routes, Streams streams) {
    routes
        .get("/v1/targets/{type}", request -> feed(request, readsOfOneType(request), streams))
        .get("/v1/targets/{type}/{id}", this::target)
        .get("/v1/targets", request -> feed(request, readsOfAnyType(request), streams));
  }

  public Future<Response> target(ApiRequest request) {
    String user = actingUserOf(request);
    var read = new Read(validator.type(request), request.pathId("id"), user);
    Caller caller = callerOf(request);
    return reader
        .read(read)
        .map(answer -> TargetJson.response(caller, read, caller.filter(read, answer)));
  }

  private Future<Response> feed(ApiRequest request, List<Read> reads, Streams streams) {
    if (request.prefersToJson(Response.EVENT_STREAM)) {
      return streams.open(request, reads);
    }
    return reader.readAll(reads).map(answers -> feedResponse(callerOf(request), reads, answers));
  }

  private List<Read> readsOfOneType(ApiRequest request) {
    String user = actingUserOf(request);
    TargetType type = validator.type(request);
    List<String> ids = named(request.query(), "id", "?id=1&id=2");
    var reads = new ArrayList<Read>(ids.size());
    for (String id : ids) {
      reads.add(new Read(type, Ids.check("id", id), user));
    }
    return reads;
  }

  private List<Read> readsOfAnyType(ApiRequest request) {
    String user = actingUserOf(request);
    var reads = new ArrayList<Read>();
    for (String target : named(request.query(), "target", "?target=post/1&target=user/ada")) {
      int slash = target.indexOf('/');
      if (slash < 1) {
        throw badRequest(
            "invalid_parameter",
            "?target= is " + quote(target) + "; expected a type and an id, such as post/1.");
      }
      TargetType type = validator.type(callerOf(request), target.substring(0, slash));
      reads.add(new Read(type, Ids.check("id in ?target=", target.substring(slash + 1)), user));
    }
    return reads;
  }

  /** A feed may be empty, but no targets beside an unknown parameter suggests a misspelling. */
  private static List<String> named(QueryParams query, String parameter, String example) {
    List<String> named = query.all(parameter);
    if (named.isEmpty() && !query.hasOnly("user")) {
      throw badRequest("invalid_parameter", "Name the targets as " + example + ".");
    }
    if (named.size() > MAX_FEED_IDS) {
      throw badRequest(
          "too_many_ids",
          "There are %d %ss; the most is %d.".formatted(named.size(), parameter, MAX_FEED_IDS));
    }
    return named;
  }

  static Response feedResponse(Caller caller, List<Read> reads, List<Answer> answers) {
    var json = new JsonBuilder(TargetJson.TYPICAL_BYTES * reads.size()).raw("{\"items\":[");
    TargetJson targets = null;
    boolean degraded = false;
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      if (targets == null || !targets.isFor(read.type())) {
        targets = TargetJson.of(read.type());
      }
      targets.appendEntry(i == 0 ? json : json.raw(','), caller, read, answers.get(i));
      degraded |= !(answers.get(i) instanceof TargetView found) || found.degraded();
    }
    var response = json.raw("]}").toResponse();
    if (degraded) {
      return response.uncacheable();
    }
    // A cache must not give this response to a caller who asks for a stream.
    return caller instanceof Caller.Anonymous ? response.withHeader("Vary", "Accept") : response;
  }
}
