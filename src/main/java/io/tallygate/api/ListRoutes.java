package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.Longs;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Micros;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lists who reacted to a target, and what a user reacted to. The lists come from PostgreSQL, so
 * they lag by the drain. A page starts from the last entry of the one before, so it costs no more
 * than the first page does.
 */
public record ListRoutes(
    RequestValidator validator, TargetVisibility visibility, SqlReadQueue reads) {
  private static final SqlStatement REACTORS = SqlStatement.load("api/reactors");
  private static final SqlStatement REACTED_TO = SqlStatement.load("api/reacted_to");

  /** An entry of either list, which is also a position in it. The id is a user's or a target's. */
  private record Entry(long atMicros, String id) {
    static Entry of(Row row) {
      return new Entry(row.getLong(0), row.getString(1));
    }

    String position() {
      return atMicros + " " + id;
    }
  }

  private record ReactorJson(String user, Instant at) {}

  private record ReactedToJson(String id, Instant at) {}

  public void addTo(Routes routes) {
    routes
        .get("/v1/targets/{type}/{id}/reactions/{counter}", this::reactors)
        .get("/v1/users/{user}/reactions/{type}/{counter}", request -> reactedTo(request, false));
  }

  public Future<Response> reactors(ApiRequest request) {
    Counter counter = validator.counter(request, CounterKind.REACTION);
    callerOf(request).checkMayList(counter);
    checkUserParameter(request);
    return visibility
        .check(request)
        .compose(seen -> list(request, REACTORS, request.pathId("id"), counter, ReactorJson::new));
  }

  /** Only a moderator is shown the hidden targets. */
  public Future<Response> reactedTo(ApiRequest request, boolean withHidden) {
    checkUserParameter(request);
    String user = requireNonNull(callerOf(request).actingUser(request.path("user")));
    Counter counter = validator.counter(request, CounterKind.REACTION);
    return list(request, REACTED_TO, user, counter, ReactedToJson::new, withHidden);
  }

  private Future<Response> list(
      ApiRequest request,
      SqlStatement query,
      String owner,
      Counter counter,
      BiFunction<String, Instant, ?> toJson,
      Object... moreParameters) {
    PageRequest page = PageRequest.of(request.query());
    Entry after = parsePosition(page.after());
    Object[] paging = {owner, counter.id(), after.atMicros, after.id, page.limit() + 1};
    Object[] parameters = ObjectArrays.concat(paging, moreParameters, Object.class);
    return reads
        .run(client -> query.list(client, Entry::of, parameters))
        .recover(ProblemException::withoutDatabase)
        .map(
            found ->
                page.response(
                    found,
                    entry -> toJson.apply(entry.id, Micros.toInstant(entry.atMicros)),
                    Entry::position));
  }

  private static Entry parsePosition(@Nullable String position) {
    if (position == null) {
      return new Entry(Long.MAX_VALUE, "");
    }
    int space = position.indexOf(' ');
    Long at = space < 0 ? null : Longs.tryParse(position.substring(0, space));
    if (at == null || position.indexOf('\0') >= 0) {
      throw PageRequest.badCursor();
    }
    return new Entry(at, position.substring(space + 1));
  }
}
