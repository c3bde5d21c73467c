package io.tallygate.api;

import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Micros;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetState;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists who reacted to a target, and what a user reacted to. The lists come from PostgreSQL, so
 * they lag by the drain. A page starts from the last entry of the one before, so it costs no more
 * than the first page does.
 */
public record ListRoutes(
    RequestValidator validator, TargetVisibility visibility, ReplicaReadQueue reads) {
  private static final SqlStatement REACTORS = SqlStatement.load("api/reactors");
  private static final SqlStatement REACTED_TO = SqlStatement.load("api/reacted_to");
  private static final int SPARE_ROWS = 10;
  private static final int LATER_ROUND_ROWS = 5000;
  private static final int MAX_ROUNDS = 20;
  private static final Problem TOO_MANY_HIDDEN =
      Problem.unavailable("Too many of this user's targets are hidden or are being deleted.");

  /** Returns at least so many of the entries after a position, unless the list ends first. */
  @FunctionalInterface
  private interface Source {
    Future<List<Entry>> read(Entry after, int rows);
  }

  /** An entry of either list, which is also a position in it. The id is a user's or a target's. */
  private record Entry(long atMicros, String id) {
    static Entry of(Row row) {
      return new Entry(row.getLong(0), row.getString(1));
    }

    String position() {
      return atMicros + " " + id;
    }
  }

  /** An entry of a user's list, with its target's access. */
  private record Reacted(Entry entry, TargetAccess access) {
    static Reacted of(Row row) {
      return new Reacted(Entry.of(row), TargetAccess.of(row.getLong(2)));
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
    String id = request.pathId("id");
    Source source =
        (after, rows) ->
            reads
                .run(
                    client ->
                        REACTORS.list(
                            client, Entry::of, id, counter.id(), after.atMicros, after.id, rows))
                .recover(ProblemException::withoutDatabase);
    return visibility.check(request).compose(seen -> page(request, source, ReactorJson::new));
  }

  /** Only a moderator is shown the hidden targets. */
  public Future<Response> reactedTo(ApiRequest request, boolean withHidden) {
    checkUserParameter(request);
    String user = requireNonNull(callerOf(request).actingUser(request.path("user")));
    Counter counter = validator.counter(request, CounterKind.REACTION);
    Predicate<TargetAccess> shown =
        access -> withHidden ? access.state() != TargetState.DELETED : access.isListed();
    Source source = (after, rows) -> collectShown(user, counter, shown, after, rows, 1);
    return page(request, source, ReactedToJson::new);
  }

  /**
   * Reads on until it has enough targets that may be shown. A shorter page would not do, because
   * its cursor would name one that may not.
   */
  private Future<List<Entry>> collectShown(
      String user,
      Counter counter,
      Predicate<TargetAccess> shown,
      Entry after,
      int wanted,
      int round) {
    if (round > MAX_ROUNDS) {
      return Future.failedFuture(new ProblemException(TOO_MANY_HIDDEN));
    }
    int limit = round == 1 ? wanted + SPARE_ROWS : LATER_ROUND_ROWS;
    return readReactedTo(user, counter, after, limit)
        .recover(ProblemException::withoutDatabase)
        .compose(
            rows -> {
              List<Entry> found =
                  rows.stream()
                      .filter(row -> shown.test(row.access()))
                      .map(Reacted::entry)
                      .toList();
              return found.size() >= wanted || rows.size() < limit
                  ? Future.succeededFuture(found)
                  : collectShown(
                          user,
                          counter,
                          shown,
                          rows.get(limit - 1).entry(),
                          wanted - found.size(),
                          round + 1)
                      .map(more -> Stream.concat(found.stream(), more.stream()).toList());
            });
  }

  private Future<List<Reacted>> readReactedTo(String user, Counter counter, Entry after, int rows) {
    Object[] parameters = {user, counter.id(), after.atMicros, after.id, rows};
    return reads.run(client -> REACTED_TO.list(client, Reacted::of, parameters));
  }

  private static Future<Response> page(
      ApiRequest request, Source source, BiFunction<String, Instant, ?> toJson) {
    PageRequest page = PageRequest.of(request.query());
    return source
        .read(parsePosition(page.after()), page.limit() + 1)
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
