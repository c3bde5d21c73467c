package io.tallygate.features.comments;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.writerOf;
import static io.tallygate.model.ProblemException.badRequest;
import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.RequestValidator;
import io.tallygate.api.WriteHeaders;
import io.tallygate.api.auth.Caller;
import io.tallygate.api.ratelimit.RateLimiter;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Actor;
import io.tallygate.model.CommentText;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterName;
import io.tallygate.model.Ids;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.JsonBodyParser;
import io.tallygate.platform.http.JsonBodyParser.Required;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.http.Routes;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Posts, edits and deletes a target's comments. */
record CommentWriteRoutes(
    RequestValidator validator,
    RateLimiter limiter,
    CommentService service,
    CommentTargets targets,
    CommentLikes likes) {
  /** {@code text} is an {@code Object}, because a {@code String} would accept an integer too. */
  private record PostBody(@Required Object text, @Nullable String parent) {}

  private record EditBody(@Required Object text) {}

  /** Who writes a text, and where. */
  private record Author(Caller caller, Counter counter, CounterKey key, String user, Actor actor) {}

  void addTo(Routes routes) {
    routes
        .post(CommentPath.ALL, this::post)
        .patch(CommentPath.ONE, this::edit)
        .delete(CommentPath.ONE, this::delete);
  }

  private Future<Response> post(ApiRequest request) {
    Author author = author(request);
    String header = WriteHeaders.idempotencyKey(request);
    String key = header == null ? null : Ids.check("idempotency key", header);
    return request
        .body(PostBody.class)
        .map(
            body ->
                new CommentService.Post(
                    author.key, author.user, author.actor, text(body.text), parent(body), key))
        .compose(post -> write(author, post))
        .compose(
            posted ->
                updateOwnTarget(author.counter, posted.comment().id(), posted.comment().user())
                    .compose(updated -> show(author, posted.comment()))
                    .map(
                        response ->
                            response
                                .withStatus(posted.isNew() ? 201 : 200)
                                .withHeader(
                                    "Location",
                                    CommentPath.of(
                                        author.counter, author.key.id(), posted.comment()))));
  }

  private Future<Response> edit(ApiRequest request) {
    Author author = author(request);
    long id = CommentPath.parseId(request.path("comment"));
    return request
        .body(EditBody.class)
        .map(
            body ->
                new CommentService.Edit(author.key, id, author.user, author.actor, text(body.text)))
        .compose(edit -> write(author, edit))
        .compose(edited -> show(author, edited.comment()));
  }

  private Future<Response> delete(ApiRequest request) {
    Caller caller = writerOf(request);
    Counter counter = CommentPath.counterOf(validator.type(request));
    CounterKey key = CounterKey.of(counter, request.pathId("id"));
    long id = CommentPath.parseId(request.path("comment"));
    String user = actingUserOf(request);
    boolean anyAuthor =
        caller instanceof Caller.Service
            || caller.owns(validator.type(request), key.id(), TargetAccess.DEFAULT);
    var delete =
        new CommentService.Delete(
            key, id, user, validator.actors().of(caller, user), anyAuthor, false);
    return request
        .expectNoBody()
        .compose(empty -> limiter.admit(caller, counter))
        .compose(admitted -> service.submit(delete))
        .compose(deleted -> updateOwnTarget(counter, Long.toString(id), null))
        .map(Response.empty(204));
  }

  private Author author(ApiRequest request) {
    Caller caller = writerOf(request);
    Counter counter = CommentPath.counterOf(validator.type(request));
    CounterKey key = CounterKey.of(counter, request.pathId("id"));
    caller.checkMayWrite(counter);
    String user = actingUserOf(request);
    if (user == null) {
      throw badRequest("missing_user", "A comment needs a user: name one as ?user=.");
    }
    return new Author(caller, counter, key, user, validator.actors().of(caller, user));
  }

  private Future<CommentService.Written> write(Author author, CommentService.Write write) {
    return limiter
        .admit(author.caller, author.counter)
        .compose(admitted -> service.submit(write))
        .map(CommentService.Written.class::cast);
  }

  /**
   * The comment is stored, so a failure here is no error. The update is repeated in the background.
   */
  private Future<?> updateOwnTarget(Counter counter, String comment, @Nullable String author) {
    CounterName own = counter.options().likes();
    return own == null
        ? succeededFuture()
        : targets.update(new Target(own.typeId(), comment), author).otherwiseEmpty();
  }

  private Future<Response> show(Author author, Comment comment) {
    return likes.one(author.caller, author.user, author.counter, comment);
  }

  private static String text(Object given) {
    if (!(given instanceof String text)) {
      throw JsonBodyParser.invalidField("text", "must be a string");
    }
    return CommentText.check(text);
  }

  private static long parent(PostBody body) {
    return body.parent == null ? Comment.NONE : CommentPath.parseId(body.parent);
  }
}
