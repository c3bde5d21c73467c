package io.tallygate.features.events;

import static io.tallygate.api.auth.Authenticator.callerOf;

import io.tallygate.api.auth.Authenticator;
import io.tallygate.config.NamedKey;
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
record EventRoutes(SqlReadQueue reads) {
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
    NamedKey key = Authenticator.keyOf(request);
    PageRequest page = PageRequest.of(request.query());
    Long after = page.after() == null ? null : page.afterNumber(0);
    return reads
        .run(client -> EventLog.read(client, after, page.limit()))
        .recover(ProblemException::withoutDatabase)
        .map(eventPage -> response(eventPage, after == null ? eventPage.purged() : after, key));
  }

  /** The cursor also passes the events of the types that the key is not for. */
  private static Response response(EventPage eventPage, long after, NamedKey key) {
    if (after > eventPage.ceiling() || after < eventPage.purged()) {
      throw ProblemException.of(
          410, "cursor_expired", after > eventPage.ceiling() ? AHEAD : EXPIRED);
    }
    List<Event> events = eventPage.events();
    String next =
        events.isEmpty()
            ? Long.toString(Math.max(after, eventPage.published()))
            : events.get(events.size() - 1).event();
    return PageRequest.response(
        events.stream().filter(each -> key.covers(each.type())).toList(), next);
  }
}
