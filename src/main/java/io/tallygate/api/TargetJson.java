package io.tallygate.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.MapMaker;
import io.tallygate.api.auth.Caller;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.platform.http.JsonBuilder;
import io.tallygate.platform.http.ProblemJson;
import io.tallygate.platform.http.Response;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a target as the caller may see it. The names of types and counters need no escaping. */
public final class TargetJson {
  static final int TYPICAL_BYTES = 128;

  private static final byte[] COUNTS = ascii("\",\"counts\":{");
  private static final byte[] NONE_MINE = ascii("},\"mine\":[]");

  /** Its keys are compared by identity, which is quicker than comparing all the counters. */
  private static final Map<TargetType, TargetJson> BY_TYPE = new MapMaker().weakKeys().makeMap();

  /**
   * Takes the place of a target that cannot be read or shown, so that the rest of a feed is served.
   */
  private record FailedEntry(String type, String id, ProblemJson problem) {}

  private final List<Counter> counters;
  private final byte[] start;
  private final byte[][] countNames;

  /** Encodes the parts that are the same for every target of the type. */
  private TargetJson(TargetType type) {
    this.counters = type.counters();
    this.start = ascii("{\"type\":\"" + type.name() + "\",\"id\":\"");
    this.countNames =
        counters.stream().map(each -> ascii("\"" + each.name() + "\":")).toArray(byte[][]::new);
  }

  static TargetJson of(TargetType type) {
    return BY_TYPE.computeIfAbsent(type, TargetJson::new);
  }

  /** Returns the response to a request for a single target. */
  public static Response response(Caller caller, Request request, Answer answer) {
    if (!(answer instanceof TargetView view)) {
      return Response.problem((Problem) answer);
    }
    var json = new JsonBuilder(TYPICAL_BYTES);
    var response = of(request.type()).append(json, caller, request, view).toResponse();
    return view.degraded() ? response.uncacheable() : response;
  }

  /** Returns what a feed would show this caller of one target. */
  public static byte[] entry(Caller caller, Request.Read read, Answer answer) {
    return of(read.type())
        .appendEntry(new JsonBuilder(TYPICAL_BYTES), caller, read, answer)
        .toBytes();
  }

  @SuppressWarnings("ReferenceEquality") // Each type has a list of its own, and this is quicker.
  boolean isFor(TargetType type) {
    return type.counters() == counters;
  }

  JsonBuilder appendEntry(JsonBuilder json, Caller caller, Request.Read read, Answer answer) {
    Answer shown = caller.filter(read, answer);
    return shown instanceof TargetView view
        ? append(json, caller, read, view)
        : json.value(
            new FailedEntry(read.type().name(), read.id(), ProblemJson.of((Problem) shown)));
  }

  JsonBuilder append(JsonBuilder json, Caller caller, Request request, TargetView view) {
    String id = request.id();
    appendCounts(
        json.raw(start).escaped(id).raw(COUNTS),
        caller,
        caller.owns(request.type(), id, view.access()),
        view);
    List<Counter> mine = view.mine();
    if (request.user() == null) {
      json.raw('}');
    } else if (mine != null && mine.isEmpty()) {
      json.raw(NONE_MINE);
    } else {
      appendMine(json.raw("},\"mine\":"), mine);
    }
    if (!(request instanceof Request.Read)) {
      json.raw(view.changed() ? ",\"changed\":true" : ",\"changed\":false");
    }
    return view.degraded() ? json.raw(",\"degraded\":true}") : json.raw('}');
  }

  private void appendCounts(JsonBuilder json, Caller caller, boolean owns, TargetView view) {
    int shown = 0;
    for (int i = 0; i < countNames.length; i++) {
      if (caller.maySee(counters.get(i), owns)) {
        (shown++ == 0 ? json : json.raw(',')).raw(countNames[i]).number(view.counts().get(i));
      }
    }
  }

  private static void appendMine(JsonBuilder json, @Nullable List<Counter> mine) {
    if (mine == null) {
      json.raw("null");
      return;
    }
    for (int i = 0; i < mine.size(); i++) {
      json.raw(i == 0 ? "[\"" : ",\"").raw(mine.get(i).name()).raw('"');
    }
    json.raw(']');
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }
}
