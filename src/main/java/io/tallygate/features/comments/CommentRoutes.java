package io.tallygate.features.comments;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.WriteHeaders;
import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetType;
import io.tallygate.platform.http.Call;
import io.tallygate.platform.http.Fields;
import io.tallygate.platform.http.Page;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.tallygate.platform.postgres.ReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;

/** A target's comments: posting, deleting, and pages of threads and of replies. */
final class CommentRoutes {
  private static final String COMMENTS = "/v1/targets/{type}/{id}/comments";
  private static final SqlStatement ONE = SqlStatement.load("features/comments/read_one");
  private static final SqlStatement THREADS = SqlStatement.load("features/comments/read_threads");
  private static final SqlStatement REPLIES = SqlStatement.load("features/comments/read_replies");
  private static final int MAX_CODE_POINTS = 10_000;

  /** A page ends early once its texts are this long. */
  private static final int PAGE_BYTES = 128 * 1024;

  private final RequestValidator validator;
  private final RateLimiter limiter;
  private final CommentService writes;
  private final ReadQueue reads;

  /** The comments that a call names. */
  private record Subject(TargetType type, String id, Counter counter) {
    CounterKey account() {
      return CounterKey.of(type, id, counter);
    }
  }

  CommentRoutes(
      RequestValidator validator, RateLimiter limiter, CommentService writes, ReadQueue reads) {
    this.validator = validator;
    this.limiter = limiter;
    this.writes = writes;
    this.reads = reads;
  }

  void addTo(Routes routes) {
    routes
        .post(COMMENTS, this::post)
        .get(COMMENTS, this::threads)
        .get(COMMENTS + "/{comment}", this::one)
        .delete(COMMENTS + "/{comment}", this::delete)
        .get(COMMENTS + "/{comment}/replies", this::replies);
  }

  private Future<Response> post(Call call) {
    Caller caller = Authenticator.writerOf(call);
    Subject subject = subject(call);
    caller.checkMayWrite(subject.counter());
    String user = caller.actingUser(call.query().get("user"));
    if (user == null) {
      throw ProblemException.of(400, "missing_user", "A comment needs a user: name one as ?user=.");
    }
    String header = WriteHeaders.idempotencyKey(call);
    String key = header == null ? null : Ids.check("idempotency key", header);
    return call.body()
        .map(body -> body.allowOnly(List.of("text", "parent")))
        .map(
            body -> new CommentService.Post(subject.account(), user, text(body), parent(body), key))
        .compose(post -> limiter.admit(caller).compose(admitted -> writes.post(post)))
        .map(
            posted ->
                Response.json(posted.isNew() ? 201 : 200, posted.comment())
                    .withHeader("Location", location(subject, posted.comment())));
  }

  private Future<Response> delete(Call call) {
    Caller caller = Authenticator.writerOf(call);
    var delete =
        new CommentService.Delete(
            subject(call).account(),
            id(call.path("comment")),
            caller.actingUser(call.query().get("user")),
            caller instanceof Caller.Service);
    return call.body()
        .map(body -> body.allowOnly(List.of()))
        .compose(empty -> limiter.admit(caller))
        .compose(admitted -> writes.submit(delete))
        .map(Response.empty(204));
  }

  private Future<Response> threads(Call call) {
    CounterKey counterKey = listed(call);
    Page page = Page.requestedBy(call.query());
    long after = page.afterNumber(Long.MAX_VALUE);
    return read(THREADS, counterKey.id(), counterKey.counter(), after, page.limit() + 1, PAGE_BYTES)
        .map(found -> show(page, found));
  }

  private Future<Response> one(Call call) {
    return find(listed(call), id(call.path("comment"))).map(Response::json);
  }

  private Future<Response> replies(Call call) {
    CounterKey counterKey = listed(call);
    long thread = id(call.path("comment"));
    Page page = Page.requestedBy(call.query());
    return read(
            REPLIES,
            counterKey.id(),
            counterKey.counter(),
            thread,
            page.afterNumber(0),
            page.limit() + 1,
            PAGE_BYTES)
        .compose(
            found ->
                found.isEmpty() && page.after() == null
                    ? find(counterKey, thread).map(found)
                    : succeededFuture(found))
        .map(found -> show(page, found));
  }

  private Future<Comment> find(CounterKey counterKey, long id) {
    return read(ONE, counterKey.id(), counterKey.counter(), id)
        .map(found -> found.stream().findAny().map(Comment::of).orElseThrow(Comment::unknown));
  }

  private Future<List<Row>> read(SqlStatement query, Object... parameters) {
    return reads
        .run(client -> query.list(client, row -> row, parameters))
        .recover(ProblemException::withoutDatabase);
  }

  private static Response show(Page page, List<Row> found) {
    int fitting =
        (int) found.stream().filter(row -> row.getBoolean("fits")).limit(page.limit()).count();
    return new Page(fitting, page.after())
        .response(found, Comment::of, row -> row.getLong("id").toString());
  }

  private CounterKey listed(Call call) {
    Caller caller = Authenticator.callerOf(call);
    Subject subject = subject(call);
    caller.checkMayList(subject.counter());
    caller.actingUser(call.query().get("user"));
    return subject.account();
  }

  private Subject subject(Call call) {
    TargetType type = validator.type(call.path("type"));
    Counter counter =
        type.counters().stream()
            .filter(each -> each.kind() == CounterKind.COMMENTS)
            .findAny()
            .orElseThrow(
                () ->
                    ProblemException.of(
                        404, "unknown_counter", "The type " + type.name() + " has no comments."));
    return new Subject(type, Ids.check("id", call.path("id")), counter);
  }

  private static String text(Fields body) {
    String text = body.string("text");
    int length = text.codePointCount(0, text.length());
    if (length < 1 || length > MAX_CODE_POINTS) {
      throw ProblemException.of(
          400,
          "invalid_field",
          "'text' has " + length + " code points; expected 1 to " + MAX_CODE_POINTS + ".");
    }
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw ProblemException.of(
          400, "invalid_field", "'text' has a NUL or a lone surrogate, which cannot be stored.");
    }
    return text;
  }

  private static long parent(Fields body) {
    return body.has("parent") ? id(body.text("parent")) : Comment.NONE;
  }

  /** Ids are opaque to callers, so 07 is not the comment 7. */
  private static long id(String text) {
    Long id = Longs.tryParse(Ids.check("comment", text));
    if (id == null || id < 1 || !id.toString().equals(text)) {
      throw Comment.unknown();
    }
    return id;
  }

  private static String location(Subject subject, Comment comment) {
    String id = UrlEscapers.urlPathSegmentEscaper().escape(subject.id());
    return "/v1/targets/" + subject.type().name() + "/" + id + "/comments/" + comment.id();
  }
}
