package io.tallygate.comments;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import io.tallygate.decided.Account;
import io.tallygate.decided.GroupCommit;
import io.tallygate.decided.Revisions;
import io.tallygate.http.Refusal;
import io.tallygate.model.Problem;
import io.tallygate.postgres.Statement;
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
public final class CommentWrites {
  private static final Statement POST = Statement.load("comments/post");
  private static final Statement DELETE = Statement.load("comments/delete");
  private static final int MAX_GROUP = 100;

  private final GroupCommit<Write, Result> commits;

  sealed interface Write extends GroupCommit.Write {}

  /** {@code answers} is a comment's id, or {@link Comment#NONE}. */
  record Post(Account account, String user, String text, long answers, @Nullable String key)
      implements Write {}

  /**
   * Deletes a comment.
   *
   * @param user the acting user; if there is none, the event names the author
   * @param anyAuthor whether the comment may be somebody else's
   */
  record Delete(Account account, long id, @Nullable String user, boolean anyAuthor)
      implements Write {}

  sealed interface Result {}

  record Posted(Comment comment, boolean isNew) implements Result {}

  record Deleted() implements Result {}

  record Refused(Refusal refusal) implements Result {}

  public CommentWrites(GroupCommit.Backend backend) {
    this.commits = new GroupCommit<>(backend, MAX_GROUP, CommentWrites::decide);
  }

  Future<Posted> post(Post post) {
    return submit(post).map(Posted.class::cast);
  }

  /** Deletes a comment, whoever wrote it. */
  public Future<?> deleteAny(Account account, long id) {
    return submit(new Delete(account, id, null, true));
  }

  /** Fails with a {@link Refusal} unless the write is accepted. */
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
      SqlClient transaction, List<Write> writes, Revisions revisions) {
    List<Future<Result>> results =
        writes.stream()
            .map(
                write ->
                    write instanceof Post post
                        ? post(transaction, post, revisions)
                        : delete(transaction, (Delete) write, revisions))
            .toList();
    return Future.all(results).map(all -> results.stream().map(Future::result).toList());
  }

  private static Future<Result> post(SqlClient transaction, Post post, Revisions revisions) {
    Account account = post.account();
    String key = post.key();
    return POST.run(
            transaction,
            account.id(),
            account.counter(),
            post.user(),
            post.text(),
            post.answers(),
            key == null ? null : hash(account.counter(), account.id(), post.user(), key),
            key == null ? null : hash(post.answers(), post.text()))
        .map(
            rows ->
                rows.size() == 0
                    ? new Refused(Comment.unknown())
                    : posted(post, rows.iterator().next(), revisions));
  }

  private static Result posted(Post post, Row row, Revisions revisions) {
    if (row.getBoolean("differs")) {
      return new Refused(new Refusal(Problem.KEY_REUSED));
    }
    if (row.getBoolean("added")) {
      revisions.write(post.account(), post.user(), 1);
    }
    return new Posted(Comment.of(row), row.getBoolean("added"));
  }

  private static Future<Result> delete(SqlClient transaction, Delete delete, Revisions revisions) {
    Account account = delete.account();
    return DELETE
        .run(
            transaction,
            account.id(),
            account.counter(),
            delete.id(),
            delete.anyAuthor() ? null : delete.user())
        .map(
            rows ->
                rows.size() == 0
                    ? new Refused(Comment.unknown())
                    : deleted(delete, rows.iterator().next(), revisions));
  }

  private static Result deleted(Delete delete, Row row, Revisions revisions) {
    String author = row.getString(0);
    if (row.getBoolean(1)) {
      revisions.write(delete.account(), Objects.requireNonNullElse(delete.user(), author), -1);
    } else if (author != null) {
      return new Refused(
          Refusal.of(403, "forbidden", "Only its author or a service may delete a comment."));
    }
    return new Deleted();
  }

  /** Part of the stored format. Only the last part can hold a line break, so none is ambiguous. */
  private static Buffer hash(Object... parts) {
    return Buffer.buffer(Hashing.sha256().hashString(Joiner.on('\n').join(parts), UTF_8).asBytes());
  }
}
