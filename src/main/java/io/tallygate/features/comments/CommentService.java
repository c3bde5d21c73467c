package io.tallygate.features.comments;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.groupcommit.LockedCounts;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Posts and deletes comments. Each moves its thread's and its target's count in the same
 * transaction. Confined to one context.
 */
public final class CommentService {
  private static final SqlStatement POST = SqlStatement.load("features/comments/post");
  private static final SqlStatement DELETE = SqlStatement.load("features/comments/delete");
  private static final int MAX_GROUP = 100;

  private final GroupCommit<Write, Result> commits;

  sealed interface Write extends GroupCommit.Write {}

  /** {@code answers} is a comment's id, or {@link Comment#NONE}. */
  record Post(CounterKey counterKey, String user, String text, long answers, @Nullable String key)
      implements Write {}

  /**
   * Deletes a comment.
   *
   * @param user the acting user; if there is none, the event names the author
   * @param anyAuthor whether the comment may be somebody else's
   */
  record Delete(CounterKey counterKey, long id, @Nullable String user, boolean anyAuthor)
      implements Write {}

  sealed interface Result {}

  record Posted(Comment comment, boolean isNew) implements Result {}

  record Deleted() implements Result {}

  record Refused(ProblemException refusal) implements Result {}

  public CommentService(Context context, GroupCommitFactory groupCommits) {
    this.commits = groupCommits.create(context, MAX_GROUP, CommentService::decide);
  }

  Future<Posted> post(Post post) {
    return submit(post).map(Posted.class::cast);
  }

  /** Deletes a comment, whoever wrote it. */
  public Future<?> deleteAny(CounterKey counterKey, long id) {
    return submit(new Delete(counterKey, id, null, true));
  }

  /** Fails with a {@link ProblemException} unless the write is accepted. */
  Future<Result> submit(Write write) {
    return commits
        .submit(write)
        .compose(
            result ->
                result instanceof Refused refused
                    ? failedFuture(refused.refusal())
                    : succeededFuture(result));
  }

  /** The statements are sent at once, and run in order. */
  private static Future<List<Result>> decide(
      SqlClient transaction, List<Write> writes, LockedCounts counts) {
    List<Future<Result>> results =
        writes.stream()
            .map(
                write ->
                    write instanceof Post post
                        ? post(transaction, post, counts)
                        : delete(transaction, (Delete) write, counts))
            .toList();
    return Future.all(results).map(all -> results.stream().map(Future::result).toList());
  }

  private static Future<Result> post(SqlClient transaction, Post post, LockedCounts counts) {
    CounterKey counterKey = post.counterKey();
    String key = post.key();
    return POST.run(
            transaction,
            counterKey.id(),
            counterKey.counter(),
            post.user(),
            post.text(),
            post.answers(),
            key == null ? null : hash(counterKey.counter(), counterKey.id(), post.user(), key),
            key == null ? null : hash(post.answers(), post.text()))
        .map(
            rows ->
                rows.size() == 0
                    ? new Refused(Comment.unknown())
                    : posted(post, rows.iterator().next(), counts));
  }

  private static Result posted(Post post, Row row, LockedCounts counts) {
    if (row.getBoolean("differs")) {
      return new Refused(new ProblemException(Problem.KEY_REUSED));
    }
    if (row.getBoolean("added")) {
      counts.write(post.counterKey(), post.user(), 1);
    }
    return new Posted(Comment.of(row), row.getBoolean("added"));
  }

  private static Future<Result> delete(SqlClient transaction, Delete delete, LockedCounts counts) {
    CounterKey counterKey = delete.counterKey();
    return DELETE
        .run(
            transaction,
            counterKey.id(),
            counterKey.counter(),
            delete.id(),
            delete.anyAuthor() ? null : delete.user())
        .map(
            rows ->
                rows.size() == 0
                    ? new Refused(Comment.unknown())
                    : deleted(delete, rows.iterator().next(), counts));
  }

  private static Result deleted(Delete delete, Row row, LockedCounts counts) {
    String author = row.getString(0);
    if (row.getBoolean(1)) {
      counts.write(delete.counterKey(), Objects.requireNonNullElse(delete.user(), author), -1);
    } else if (author != null) {
      return new Refused(
          ProblemException.of(
              403, "forbidden", "Only its author or a service may delete a comment."));
    }
    return new Deleted();
  }

  /** Part of the stored format. Only the last part can hold a line break, so none is ambiguous. */
  private static Buffer hash(Object... parts) {
    return Buffer.buffer(Hashing.sha256().hashString(Joiner.on('\n').join(parts), UTF_8).asBytes());
  }
}
