package io.tallygate.features.comments;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static io.tallygate.api.auth.Authenticator.checkUserParameter;
import static io.tallygate.api.auth.Authenticator.writerOf;
import static io.tallygate.model.ProblemException.badRequest;
import static io.tallygate.model.ProblemException.notFound;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.TargetVisibility;
import io.tallygate.api.WriteHeaders;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Actor;
import io.tallygate.model.CommentText;
import io.tallygate.model.Counter;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetType;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.Endpoint;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Posts and deletes a target's comments, and lists threads and their replies. */
record CommentRoutes(
    RequestValidator validator,
    TargetVisibility visibility,
    RateLimiter limiter,
    CommentService service,
    SqlReadQueue reads) {
  private static final String COMMENTS = "/v1/targets/{type}/{id}/comments";
  private static final SqlStatement ONE = SqlStatement.load("features/comments/read_one");
  private static final SqlStatement THREADS = SqlStatement.load("features/comments/read_threads");
  private static final SqlStatement REPLIES = SqlStatement.load("features/comments/read_replies");

  /** A page ends early once its texts are this long. */
  private static final int PAGE_BYTES = 128 * 1024;

  /** {@code text} is an {@code Object}, because a {@code String} would accept an integer too. */
  private record PostBody(@Required Object text, @Nullable String parent) {}

  void addTo(Routes routes) {
    routes
        .post(COMMENTS, this::post)
        .get(COMMENTS, ifVisible(this::threads))
        .get(COMMENTS + "/{comment}", ifVisible(this::one))
        .delete(COMMENTS + "/{comment}", this::delete)
        .get(COMMENTS + "/{comment}/replies", ifVisible(this::replies));
  }

  private Endpoint ifVisible(BiFunction<ApiRequest, CounterKey, Future<Response>> read) {
    return request -> {
      CounterKey key = checkMayRead(request);
      return visibility.check(request).compose(seen -> read.apply(request, key));
    };
  }

  private Future<Response> post(ApiRequest request) {
    Caller caller = writerOf(request);
    Counter counter = counter(request);
    CounterKey counterKey = CounterKey.of(counter, request.pathId("id"));
    caller.checkMayWrite(counter);
    String user = actingUserOf(request);
    if (user == null) {
      throw badRequest("missing_user", "A comment needs a user: name one as ?user=.");
    }
    Actor actor = validator.actors().of(caller, user);
    String header = WriteHeaders.idempotencyKey(request);
    String key = header == null ? null : Ids.check("idempotency key", header);
    return request
        .body(PostBody.class)
        .map(
            body -> new CommentService.Post(counterKey, user, actor, text(body), parent(body), key))
        .compose(post -> limiter.admit(caller, counter).compose(admitted -> service.post(post)))
        .map(
            posted ->
                Response.json(posted.comment())
                    .withStatus(posted.isNew() ? 201 : 200)
                    .withHeader("Location", location(counter, counterKey, posted.comment())));
  }

  private Future<Response> delete(ApiRequest request) {
    Caller caller = writerOf(request);
    Counter counter = counter(request);
    CounterKey key = CounterKey.of(counter, request.pathId("id"));
    long id = parseId(request.path("comment"));
    String user = actingUserOf(request);
    boolean anyAuthor =
        caller instanceof Caller.Service
            || caller.owns(validator.type(request), key.id(), TargetAccess.DEFAULT);
    var delete =
        new CommentService.Delete(key, id, user, validator.actors().of(caller, user), anyAuthor);
    return request
        .expectNoBody()
        .compose(empty -> limiter.admit(caller, counter))
        .compose(admitted -> service.submit(delete))
        .map(Response.empty(204));
  }

  private Future<Response> threads(ApiRequest request, CounterKey key) {
    PageRequest page = PageRequest.of(request.query());
    long after = page.afterNumber(Long.MAX_VALUE);
    return read(THREADS, key.id(), key.counter(), after, page.limit() + 1, PAGE_BYTES)
        .map(rows -> response(page, rows));
  }

  private Future<Response> one(ApiRequest request, CounterKey key) {
    return find(key, parseId(request.path("comment"))).map(Response::json);
  }

  private Future<Response> replies(ApiRequest request, CounterKey key) {
    long thread = parseId(request.path("comment"));
    PageRequest page = PageRequest.of(request.query());
    long after = page.afterNumber(0);
    return read(REPLIES, key.id(), key.counter(), thread, after, page.limit() + 1, PAGE_BYTES)
        // An empty first page may mean that the thread does not exist, which is a 404.
        .compose(
            rows ->
                rows.isEmpty() && page.after() == null
                    ? find(key, thread).map(rows)
                    : succeededFuture(rows))
        .map(rows -> response(page, rows));
  }

  private Future<Comment> find(CounterKey key, long id) {
    return read(ONE, key.id(), key.counter(), id)
        .map(rows -> rows.stream().findAny().map(Comment::of).orElseThrow(Comment::unknown));
  }

  private Future<List<Row>> read(SqlStatement query, Object... parameters) {
    return reads
        .run(client -> query.list(client, row -> row, parameters))
        .recover(ProblemException::withoutDatabase);
  }

  private static Response response(PageRequest page, List<Row> rows) {
    long fitting = rows.stream().filter(row -> row.getBoolean("fits")).limit(page.limit()).count();
    return new PageRequest((int) fitting, page.after())
        .response(rows, Comment::of, row -> row.getLong("id").toString());
  }

  private CounterKey checkMayRead(ApiRequest request) {
    Counter counter = counter(request);
    CounterKey key = CounterKey.of(counter, request.pathId("id"));
    callerOf(request).checkMayList(counter);
    checkUserParameter(request);
    return key;
  }

  /** The counter of comments of the type that the path names. */
  private Counter counter(ApiRequest request) {
    return counterOf(validator.type(request));
  }

  static Counter counterOf(TargetType type) {
    Counter counter = type.comments();
    if (counter == null) {
      throw notFound("unknown_counter", "The type " + type.name() + " has no comments.");
    }
    return counter;
  }

  private static String text(PostBody body) {
    if (!(body.text instanceof String text)) {
      throw JsonBodyParser.invalidField("text", "must be a string");
    }
    return CommentText.check(text);
  }

  private static long parent(PostBody body) {
    return body.parent == null ? Comment.NONE : parseId(body.parent);
  }

  /** Ids are opaque to callers, so 07 is not the comment 7. */
  private static long parseId(String text) {
    Long id = Longs.tryParse(Ids.check("comment", text));
    if (id == null || id < 1 || !id.toString().equals(text)) {
      throw Comment.unknown();
    }
    return id;
  }

  private static String location(Counter counter, CounterKey key, Comment comment) {
    String id = UrlEscapers.urlPathSegmentEscaper().escape(key.id());
    return "/v1/targets/" + counter.type() + "/" + id + "/comments/" + comment.id();
  }
}
