package io.tallygate.features.comments;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.tallygate.api.RequestValidator;
import io.tallygate.model.Counter;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.ApiRequest;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.platform.http.Response;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;

/** Lists one user's comments for a moderator, whatever the state of their targets. */
public record AuthorRoutes(RequestValidator validator, SqlReadQueue reads) {
  private static final SqlStatement READ = SqlStatement.load("features/comments/read_by_author");

  private record EntryJson(String target, @JsonUnwrapped Comment comment) {}

  public Future<Response> comments(ApiRequest request) {
    Counter counter = CommentRoutes.counterOf(validator.type(request));
    PageRequest page = PageRequest.of(request.query());
    Object[] parameters = {
      request.pathId("user"), counter.id(), page.afterNumber(Long.MAX_VALUE), page.limit() + 1
    };
    return reads
        .run(
            client ->
                READ.list(
                    client,
                    row -> new EntryJson(row.getString("target"), Comment.of(row)),
                    parameters))
        .recover(ProblemException::withoutDatabase)
        .map(found -> page.response(found, entry -> entry, entry -> entry.comment().id()));
  }
}
