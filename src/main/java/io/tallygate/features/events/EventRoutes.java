package io.tallygate.features.events;

import com.google.common.collect.Lists;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.features.events.EventLog.Event;
import io.tallygate.features.events.EventLog.Stretch;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.JsonWriter;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReadQueue;
import io.vertx.core.Future;
import java.util.List;

/** The feed of events. */
final class EventRoutes {
  private static final Problem EXPIRED =
      Problem.of(
          410,
          "cursor_expired",
          "Events after this cursor are past their 7 days, and are gone. Poll without a cursor to start at the oldest that is kept.");

  /** As after a failover to a server whose clock is behind. Going on could skip events. */
  private static final Problem AHEAD =
      Problem.of(
          410,
          "cursor_expired",
          "This cursor is not from this database's history. Poll without a cursor to start at the oldest event that is kept.");

  private final ReadQueue reads;

  EventRoutes(ReadQueue reads) {

    this.reads = reads;
  }

  void addTo(Routes routes) {
    routes.get("/v1/events", this::poll);
  }

  private Future<Response> poll(Call call) {
    Authenticator.callerOf(call).checkIsService("read events");
    Page page = Page.requestedBy(call.query());
    Long after = page.after() == null ? null : page.afterNumber(0);
    return reads
        .run(client -> EventLog.read(client, after, page.limit()))
        .recover(ProblemException::withoutDatabase)
        .map(stretch -> show(stretch, after == null ? stretch.purged() : after));
  }

  private static Response show(Stretch stretch, long after) {
    if (after > stretch.ceiling()) {
      return Response.problem(AHEAD);
    }
    if (after < stretch.purged()) {
      return Response.problem(EXPIRED);
    }
    List<Event> events = stretch.events();
    long next =
        events.isEmpty()
            ? Math.max(after, stretch.published())
            : events.get(events.size() - 1).position();
    return Page.response(Lists.transform(events, EventRoutes::json), Long.toString(next));
  }

  private static JsonWriter json(Event event) {
    return json -> {
      json.writeStartObject();
      json.writeStringField("event", Long.toString(event.position()));
      json.writeStringField("type", event.type());
      json.writeStringField("id", event.id());
      json.writeStringField("counter", event.counter());
      json.writeStringField("user", event.user());
      json.writeNumberField("delta", event.delta());
      json.writeStringField("at", event.at().toString());
      json.writeEndObject();
    };
  }
}
