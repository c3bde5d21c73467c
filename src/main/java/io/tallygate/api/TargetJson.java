package io.tallygate.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tallygate.http.JsonWriter;
import io.tallygate.http.Response;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.Shown;
import java.io.IOException;
import java.util.List;

/** Shows a target as far as the caller may see it. */
record TargetJson(Caller caller, Request request, Shown shown) implements JsonWriter {

  /** The reply to a request that came alone. */
  static Response response(Caller caller, Request request, Answer answer) {
    if (!(answer instanceof Shown shown)) {
      return Response.problem((Problem) answer);
    }
    var response = Response.json(new TargetJson(caller, request, shown));
    return shown.degraded() ? response.uncacheable() : response;
  }

  @Override
  public void writeTo(JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField("type", request.type().name());
    json.writeStringField("id", request.id());
    writeCounts(json);
    if (request.user() != null) {
      writeMine(json);
    }
    if (request instanceof Request.Write) {
      json.writeBooleanField("changed", shown.changed());
    }
    if (shown.degraded()) {
      json.writeBooleanField("degraded", true);
    }
    json.writeEndObject();
  }

  private void writeCounts(JsonGenerator json) throws IOException {
    List<Counter> counters = request.type().counters();
    json.writeObjectFieldStart("counts");
    for (int i = 0; i < counters.size(); i++) {
      if (caller.maySee(counters.get(i), request.id())) {
        json.writeNumberField(counters.get(i).name(), shown.counts().get(i));
      }
    }
    json.writeEndObject();
  }

  private void writeMine(JsonGenerator json) throws IOException {
    List<Counter> mine = shown.mine();
    if (mine == null) {
      json.writeNullField("mine");
      return;
    }
    json.writeArrayFieldStart("mine");
    for (Counter counter : request.type().counters()) {
      if (mine.contains(counter)) {
        json.writeString(counter.name());
      }
    }
    json.writeEndArray();
  }
}
