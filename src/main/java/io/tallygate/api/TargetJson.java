package io.tallygate.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.tallygate.http.JsonWriter;
import io.tallygate.http.Response;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.Shown;
import java.io.IOException;
import java.util.List;

/**
 * Shows a target as far as the caller may see it. Nearly every reply is one, so it is put together
 * as text: the names of types and counters need no escaping.
 */
record TargetJson(Caller caller, Request request, Shown shown) implements JsonWriter {

  static final int USUAL_CHARS = 160;

  /** The reply to a request that came alone. */
  static Response response(Caller caller, Request request, Answer answer) {
    if (!(answer instanceof Shown shown)) {
      return Response.problem((Problem) answer);
    }
    var response =
        Response.json(
            new TargetJson(caller, request, shown).appendTo(new StringBuilder(USUAL_CHARS)));
    return shown.degraded() ? response.uncacheable() : response;
  }

  @Override
  public void writeTo(JsonGenerator json) throws IOException {
    json.writeRawValue(appendTo(new StringBuilder(USUAL_CHARS)).toString());
  }

  StringBuilder appendTo(StringBuilder json) {
    json.append("{\"type\":\"").append(request.type().name()).append("\",\"id\":\"");
    JsonStringEncoder.getInstance().quoteAsString(request.id(), json);
    appendCounts(json.append("\",\"counts\":{"));
    if (request.user() != null) {
      appendMine(json.append(",\"mine\":"));
    }
    if (request instanceof Request.Write) {
      json.append(",\"changed\":").append(shown.changed());
    }
    return json.append(shown.degraded() ? ",\"degraded\":true}" : "}");
  }

  private void appendCounts(StringBuilder json) {
    List<Counter> counters = request.type().counters();
    String opening = "\"";
    for (int i = 0; i < counters.size(); i++) {
      if (caller.maySee(counters.get(i), request.id())) {
        json.append(opening)
            .append(counters.get(i).name())
            .append("\":")
            .append(shown.counts().get(i));
        opening = ",\"";
      }
    }
    json.append('}');
  }

  private void appendMine(StringBuilder json) {
    List<Counter> mine = shown.mine();
    if (mine == null) {
      json.append("null");
      return;
    }
    json.append('[');
    for (int i = 0; i < mine.size(); i++) {
      json.append(i == 0 ? "\"" : ",\"").append(mine.get(i).name()).append('"');
    }
    json.append(']');
  }
}
