package io.tallygate.api;

import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.JsonBuilder;
import io.tallygate.platform.http.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a target as the caller may see it. The names of types and counters need no escaping. */
public final class TargetJson {
  static final int TYPICAL_BYTES = 160;

  private TargetJson() {}

  /** Returns the response to a request for a single target. */
  public static Response response(Caller caller, Request request, Answer answer) {
    if (!(answer instanceof TargetView view)) {
      return Response.problem((Problem) answer);
    }
    var response = append(new JsonBuilder(TYPICAL_BYTES), caller, request, view).toResponse();
    return view.degraded() ? response.uncacheable() : response;
  }

  static JsonBuilder append(JsonBuilder json, Caller caller, Request request, TargetView view) {
    json.raw("{\"type\":\"").raw(request.type().name()).raw("\",\"id\":\"").escaped(request.id());
    appendCounts(json.raw("\",\"counts\":{"), caller, request, view);
    if (request.user() != null) {
      appendMine(json.raw(",\"mine\":"), view.mine());
    }
    if (request instanceof Request.Write) {
      json.raw(view.changed() ? ",\"changed\":true" : ",\"changed\":false");
    }
    return view.degraded() ? json.raw(",\"degraded\":true}") : json.raw('}');
  }

  private static void appendCounts(
      JsonBuilder json, Caller caller, Request request, TargetView view) {
    List<Counter> counters = request.type().counters();
    int shown = 0;
    for (int i = 0; i < counters.size(); i++) {
      if (caller.maySee(counters.get(i), request.id())) {
        appendName(json, shown++, counters.get(i)).raw(':').number(view.counts().get(i));
      }
    }
    json.raw('}');
  }

  private static void appendMine(JsonBuilder json, @Nullable List<Counter> mine) {
    if (mine == null) {
      json.raw("null");
      return;
    }
    json.raw('[');
    for (int i = 0; i < mine.size(); i++) {
      appendName(json, i, mine.get(i));
    }
    json.raw(']');
  }

  private static JsonBuilder appendName(JsonBuilder json, int position, Counter counter) {
    return (position == 0 ? json : json.raw(',')).raw('"').raw(counter.name()).raw('"');
  }
}
