package io.tallygate.features.comments;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.quote;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterName;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReplicaReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lists a target's threads and their replies, and shows one comment. */
record CommentReadRoutes(
    RequestValidator validator,
    TargetVisibility visibility,
    ReplicaReadQueue reads,
    CommentLikes likes) {
  private static final SqlStatement ONE = SqlStatement.load("features/comments/read_one");
  private static final SqlStatement THREADS = SqlStatement.load("features/comments/read_threads");
  private static final SqlStatement BEST = SqlStatement.load("features/comments/read_best_threads");
  private static final SqlStatement REPLIES = SqlStatement.load("features/comments/read_replies");

  /** A page ends early once its texts are this long. */
  static final int PAGE_BYTES = 128 * 1024;

  private static final Pattern BEST_POSITION = Pattern.compile("(\\d{1,18}) (\\d{1,19})");

  void addTo(Routes routes) {
    routes
        .get(CommentPath.ALL, ifVisible(this::threads))
        .get(CommentPath.ONE, ifVisible(this::one))
        .get(CommentPath.ONE + "/replies", ifVisible(this::replies));
  }

  private Endpoint ifVisible(BiFunction<ApiRequest, CounterKey, Future<Response>> read) {
    return request -> {
      Counter counter = counter(request);
      CounterKey key = CounterKey.of(counter, request.pathId("id"));
      callerOf(request).checkMayList(counter);
      checkUserParameter(request);
      return visibility.check(request).compose(seen -> read.apply(request, key));
    };
  }

  private Future<Response> threads(ApiRequest request, CounterKey key) {
    PageRequest page = PageRequest.of(request.query());
    String order = requireNonNullElse(request.query().get("order"), "newest");
    if (order.equals("top")) {
      return bestThreads(request, key, page);
    } else if (!order.equals("newest")) {
      throw badRequest(
          "invalid_parameter", "?order= is " + quote(order) + "; expected newest or top.");
    }
    long after = page.afterNumber(Long.MAX_VALUE);
    return read(THREADS, key.id(), key.counter(), after, page.limit() + 1, PAGE_BYTES)
        .compose(rows -> respond(request, page, rows, CommentReadRoutes::id));
  }

  /** A position is a comment's likes and its id. */
  private Future<Response> bestThreads(ApiRequest request, CounterKey key, PageRequest page) {
    CounterName by = counter(request).options().likes();
    if (by == null) {
      throw badRequest(
          "invalid_parameter", "?order=top needs comments that are declared with likes.");
    }
    Counter source =
        requireNonNull(requireNonNull(validator.types().type(by.type())).counter(by.counter()));
    if (source.options().read() != CounterOptions.Readers.PUBLIC) {
      callerOf(request).checkIsService("order comments by a count that is not public");
      // The cursor holds a count.
      validator.type(callerOf(request), by.type());
    }
    Matcher after =
        BEST_POSITION.matcher(requireNonNullElse(page.after(), (Counter.MAX_COUNT + 1) + " 0"));
    Long id = after.matches() ? Longs.tryParse(after.group(2)) : null;
    if (id == null) {
      throw PageRequest.badCursor();
    }
    return read(
            BEST,
            key.id(),
            key.counter(),
            Long.parseLong(after.group(1)),
            id,
            page.limit() + 1,
            PAGE_BYTES)
        .compose(rows -> respond(request, page, rows, row -> row.getLong("likes") + " " + id(row)));
  }

  private Future<Response> one(ApiRequest request, CounterKey key) {
    return find(key, CommentPath.parseId(request.path("comment")))
        .compose(
            comment ->
                likes.one(callerOf(request), actingUserOf(request), counter(request), comment));
  }

  private Future<Response> replies(ApiRequest request, CounterKey key) {
    long thread = CommentPath.parseId(request.path("comment"));
    PageRequest page = PageRequest.of(request.query());
    long after = page.afterNumber(0);
    return read(REPLIES, key.id(), key.counter(), thread, after, page.limit() + 1, PAGE_BYTES)
        // An empty first page may mean that the thread does not exist, which is a 404.
        .compose(
            rows ->
                rows.isEmpty() && page.after() == null
                    ? find(key, thread).map(rows)
                    : succeededFuture(rows))
        .compose(rows -> respond(request, page, rows, CommentReadRoutes::id));
  }

  private Future<Comment> find(CounterKey key, long id) {
    return reads
        .primary()
        .run(client -> ONE.list(client, row -> row, key.id(), key.counter(), id))
        .recover(ProblemException::withoutDatabase)
        .map(rows -> rows.stream().findAny().map(Comment::of).orElseThrow(Comment::unknown));
  }

  private Future<List<Row>> read(SqlStatement query, Object... parameters) {
    return reads
        .run(client -> query.list(client, row -> row, parameters))
        .recover(ProblemException::withoutDatabase);
  }

  private Future<Response> respond(
      ApiRequest request, PageRequest page, List<Row> rows, Function<Row, String> position) {
    var shown = CommentPage.of(rows, page.limit(), position);
    return likes
        .addTo(callerOf(request), actingUserOf(request), counter(request), shown.comments())
        .map(liked -> liked.finish(PageRequest.response(liked.comments(), shown.next())));
  }

  private Counter counter(ApiRequest request) {
    return CommentPath.counterOf(validator.type(request));
  }

  private static String id(Row row) {
    return row.getLong("id").toString();
  }
}
