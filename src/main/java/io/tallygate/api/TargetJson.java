package io.tallygate.api;

import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.JsonText;
import io.tallygate.platform.http.Response;
import java.util.List;

/**
 * Shows a target as far as the caller may see it. The names of types and counters need no escaping.
 */
record TargetJson(Caller caller, Request request, TargetView shown) {
  static final int USUAL_BYTES = 160;

  /** The reply to a request that came alone. */
  static Response response(Caller caller, Request request, Answer answer) {
    if (!(answer instanceof TargetView view)) {
      return Response.problem((Problem) answer);
    }
    var response =
        Response.json(new TargetJson(caller, request, view).addTo(new JsonText(USUAL_BYTES)));
    return view.degraded() ? response.uncacheable() : response;
  }

  JsonText addTo(JsonText json) {
    json.raw("{\"type\":\"").raw(request.type().name()).raw("\",\"id\":\"").escaped(request.id());
    addCounts(json.raw("\",\"counts\":{"));
    if (request.user() != null) {
      addMine(json.raw(",\"mine\":"));
    }
    if (request instanceof Request.Write) {
      json.raw(shown.changed() ? ",\"changed\":true" : ",\"changed\":false");
    }
    return shown.degraded() ? json.raw(",\"degraded\":true}") : json.raw('}');
  }

  private void addCounts(JsonText json) {
    List<Counter> counters = request.type().counters();
    boolean first = true;
    for (int i = 0; i < counters.size(); i++) {
      if (caller.maySee(counters.get(i), request.id())) {
        (first ? json : json.raw(','))
            .raw('"')
            .raw(counters.get(i).name())
            .raw('"')
            .raw(':')
            .number(shown.counts().get(i));
        first = false;
      }
    }
    json.raw('}');
  }

  private void addMine(JsonText json) {
    List<Counter> mine = shown.mine();
    if (mine == null) {
      json.raw("null");
      return;
    }
    json.raw('[');
    for (int i = 0; i < mine.size(); i++) {
      (i == 0 ? json : json.raw(',')).raw('"').raw(mine.get(i).name()).raw('"');
    }
    json.raw(']');
  }
}
