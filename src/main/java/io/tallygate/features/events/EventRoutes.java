package io.tallygate.features.events;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.notFound;
import static io.tallygate.model.ProblemException.quote;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.features.events.EventLog.Event;
import io.tallygate.features.events.EventLog.EventPage;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.vertx.core.Future;
import java.util.List;

/** Serves the feed of events. */
record EventRoutes(RequestValidator validator, SqlReadQueue reads) {
  private static final int MAX_LIMIT = 1000;
  private static final String EXPIRED =
      "Events after this cursor are past their 7 days, and are gone. Poll without a cursor to start at the oldest that is kept.";

  /** This follows a failover to a server whose clock is behind. Going on could skip events. */
  private static final String AHEAD =
      "This cursor is not from this database's history. Poll without a cursor to start at the oldest event that is kept.";

  void addTo(Routes routes) {
    routes.get("/v1/events", this::poll);
  }

  private Future<Response> poll(ApiRequest request) {
    callerOf(request).checkIsService("read events");

    PageRequest page = PageRequest.of(request.query(), MAX_LIMIT);
    Long after = page.after() == null ? null : page.afterNumber(0);
    EventLog.Filter filter = filter(request);
    String from = request.query().get("from");
    if (from != null && !from.equals("now")) {
      throw badRequest("invalid_parameter", "?from= is " + quote(from) + "; expected now.");
    }
    // A cursor comes first, so that a poller can keep the rest of its URL.
    if (from != null && after == null) {
      return reads
          .run(EventLog::end)
          .recover(ProblemException::withoutDatabase)
          .map(end -> PageRequest.response(List.of(), end.toString()));
    }
    return reads
        .run(
            client ->
                EventLog.read(client, after, page.limit(), filter, validator.types().userType()))
        .recover(ProblemException::withoutDatabase)
        .map(eventPage -> response(eventPage, after == null ? eventPage.purged() : after));
  }

  /** A key that is only for some types gets only their events. */
  private EventLog.Filter filter(ApiRequest request) {
    List<String> types = request.query().all("type");
    List<String> counters = request.query().all("counter");
    for (String type : types) {
      if (validator.types().type(type) == null) {
        throw notFound("unknown_type", "?type= is " + quote(type) + ", which is not declared.");
      }
      validator.type(callerOf(request), type);
    }
    for (String name : counters) {
      if (validator
          .types()
          .counters()
          .noneMatch(
              each ->
                  each.name().equals(name) && (types.isEmpty() || types.contains(each.type())))) {
        throw notFound(
            "unknown_counter", "?counter= is " + quote(name) + ", which is not declared.");
      }
    }
    return new EventLog.Filter(
        types.isEmpty() ? List.copyOf(Authenticator.keyOf(request).types()) : types, counters);
  }

  /** The cursor also passes the events that the filter leaves out. */
  private static Response response(EventPage eventPage, long after) {
    if (after > eventPage.ceiling() || after < eventPage.purged()) {
      throw ProblemException.of(
          410, "cursor_expired", after > eventPage.ceiling() ? AHEAD : EXPIRED);
    }
    List<Event> events = eventPage.events();
    long last = events.isEmpty() ? after : Long.parseLong(events.get(events.size() - 1).event());
    return PageRequest.response(events, Long.toString(Math.max(last, eventPage.scanned())));
  }
}
