package io.tallygate.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Answer;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request.Read;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonText;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Query;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads of one target, and of a feed's worth. */
public final class ReadRoutes {
  private static final int MAX_FEED_IDS = 100;

  private final RequestValidator validator;
  private final CounterReader reader;

  public ReadRoutes(RequestValidator validator, CounterReader reader) {

    this.validator = validator;
    this.reader = reader;
  }

  public void addTo(Routes routes) {
    routes.get("/v1/targets/{type}/{id}", this::target).get("/v1/targets/{type}", this::feed);
  }

  Future<Response> target(Call call) {
    Caller caller = Authenticator.callerOf(call);
    String user = caller.actingUser(call.query().get("user"));
    var read = new Read(validator.type(call.path("type")), Ids.check("id", call.path("id")), user);
    return reader.read(read).map(answer -> TargetJson.response(caller, read, answer));
  }

  Future<Response> feed(Call call) {
    Caller caller = Authenticator.callerOf(call);
    String user = caller.actingUser(call.query().get("user"));
    TargetType type = validator.type(call.path("type"));
    List<String> ids = feedIds(call.query());
    var reads = new ArrayList<Read>(ids.size());
    for (String id : ids) {
      reads.add(new Read(type, Ids.check("id", id), user));
    }
    return reader.readAll(reads).map(answers -> show(caller, reads, answers));
  }

  private static Response show(Caller caller, List<Read> reads, List<Answer> answers) {
    var response = Response.json(items(caller, reads, answers));
    for (Answer answer : answers) {
      if (!(answer instanceof TargetView view) || view.degraded()) {
        return response.uncacheable();
      }
    }
    return response;
  }

  /** A feed may be empty, but no ids beside an unknown parameter suggests a misspelling. */
  private static List<String> feedIds(Query query) {
    List<String> ids = query.all("id");
    if (ids.isEmpty() && !query.hasOnly("user")) {
      throw ProblemException.of(400, "invalid_parameter", "Name the targets as ?id=1&id=2.");
    }
    if (ids.size() > MAX_FEED_IDS) {
      throw ProblemException.of(
          400,
          "too_many_ids",
          "There are " + ids.size() + " ids; the most is " + MAX_FEED_IDS + ".");
    }
    return ids;
  }

  static JsonText items(Caller caller, List<Read> reads, List<Answer> answers) {
    var json = new JsonText(TargetJson.USUAL_BYTES * reads.size()).raw("{\"items\":[");
    for (int i = 0; i < reads.size(); i++) {
      Read read = reads.get(i);
      Answer answer = answers.get(i);
      if (i > 0) {
        json.raw(',');
      }
      if (answer instanceof TargetView view) {
        new TargetJson(caller, read, view).addTo(json);
      } else {
        json.value(out -> writeHidden(out, read, (Problem) answer));
      }
    }
    return json.raw("]}");
  }

  private static void writeHidden(JsonGenerator json, Read read, Problem problem)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("type", read.type().name());
    json.writeStringField("id", read.id());
    json.writeFieldName("problem");
    JsonWriter.of(problem).writeTo(json);
    json.writeEndObject();
  }
}
