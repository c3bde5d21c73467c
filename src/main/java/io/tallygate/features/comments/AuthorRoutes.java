package io.tallygate.features.comments;

import static io.tallygate.api.auth.Authenticator.actingUserOf;
import static io.tallygate.api.auth.Authenticator.callerOf;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Streams;
import io.tallygate.api.RequestValidator;
import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Counter;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import java.util.List;

/** Lists one user's comments. Its query checks the targets' states, so it runs on the primary. */
public record AuthorRoutes(RequestValidator validator, CounterReader reader, SqlReadQueue reads) {
  private static final SqlStatement READ = SqlStatement.load("features/comments/read_by_author");

  private record EntryJson(String target, @JsonUnwrapped CommentLikes.CommentJson comment) {}

  /** Only a moderator is shown those on hidden targets. */
  public Future<Response> comments(ApiRequest request, boolean withHidden) {
    Caller caller = callerOf(request);
    String named = actingUserOf(request);
    String author = requireNonNull(caller.actingUser(request.path("user")));
    Counter counter = CommentPath.counterOf(validator.type(request));
    PageRequest page = PageRequest.of(request.query());
    Object[] parameters = {
      author,
      counter.id(),
      page.afterNumber(Long.MAX_VALUE),
      page.limit() + 1,
      counter.typeId(),
      withHidden,
      CommentReadRoutes.PAGE_BYTES
    };
    return reads
        .run(client -> READ.list(client, row -> row, parameters))
        .recover(ProblemException::withoutDatabase)
        .compose(
            rows -> {
              var shown = CommentPage.of(rows, page.limit(), row -> Comment.of(row).id());
              return new CommentLikes(validator.types(), reader)
                  .addTo(caller, requireNonNullElse(named, author), counter, shown.comments())
                  .map(
                      liked ->
                          liked.finish(PageRequest.response(entries(rows, liked), shown.next())));
            });
  }

  private static List<EntryJson> entries(List<Row> rows, CommentLikes.Liked liked) {
    return Streams.zip(
            rows.stream().map(row -> row.getString("target")),
            liked.comments().stream(),
            EntryJson::new)
        .toList();
  }
}
