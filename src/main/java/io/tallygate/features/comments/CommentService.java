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
import io.tallygate.model.Actor;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Micros;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetState;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Posts, edits and deletes comments. Each write updates the thread's reply count and the target's
 * count in the same transaction. Confined to one context.
 */
public final class CommentService {
  private static final SqlStatement POST = SqlStatement.load("features/comments/post");
  private static final SqlStatement EDIT = SqlStatement.load("features/comments/edit");
  private static final SqlStatement DELETE = SqlStatement.load("features/comments/delete");
  private static final int MAX_GROUP = 100;

  private final GroupCommit<Write, Result> commits;

  sealed interface Write extends GroupCommit.SingleWrite {}

  /** {@code replyTo} is the id of the comment that this one replies to, or {@link Comment#NONE}. */
  record Post(
      CounterKey counterKey,
      String user,
      Actor actor,
      String text,
      long replyTo,
      @Nullable String key)
      implements Write {
    @Override
    public @Nullable ChangeStatus refusalBy(TargetAccess access) {
      return access.refusalOf(actor);
    }
  }

  record Edit(CounterKey counterKey, long id, String user, Actor actor, String text)
      implements Write {
    @Override
    public @Nullable ChangeStatus refusalBy(TargetAccess access) {
      return access.refusalOf(actor);
    }
  }

  /**
   * Deletes a comment.
   *
   * @param user the acting user; if it is null, the event names the author
   * @param anyAuthor whether the user may delete somebody else's comment, as the target's owner
   *     always may
   * @param erasing whether to take back the comment's gain, in place of recording a loss
   */
  record Delete(
      CounterKey counterKey,
      long id,
      @Nullable String user,
      Actor actor,
      boolean anyAuthor,
      boolean erasing)
      implements Write {
    /** A lock does not keep anyone from taking their comment back. */
    @Override
    public @Nullable ChangeStatus refusalBy(TargetAccess access) {
      return access.state() == TargetState.LOCKED ? null : access.refusalOf(actor);
    }
  }

  sealed interface Result {}

  record Written(Comment comment, boolean isNew) implements Result {}

  record Deleted() implements Result {}

  record Refused(ProblemException problem) implements Result {}

  public CommentService(Context context, GroupCommitFactory groupCommits) {
    this.commits = groupCommits.create(context, MAX_GROUP, CommentService::decide);
  }

  /** Deletes a comment whose author is being erased. */
  public Future<?> erase(CounterKey counterKey, long id) {
    return submit(new Delete(counterKey, id, null, Actor.NONE, true, true));
  }

  /** Fails with a {@link ProblemException} unless the write is accepted. */
  Future<Result> submit(Write write) {
    return commits
        .submit(write)
        .compose(
            result ->
                result instanceof Refused refused
                    ? failedFuture(refused.problem())
                    : succeededFuture(result));
  }

  /** The statements are pipelined, and PostgreSQL runs them in order. */
  private static Future<List<Result>> decide(
      SqlClient transaction, List<Write> writes, LockedCounts counts) {
    return Futures.forEach(
        writes,
        write -> {
          if (write instanceof Post post) {
            return insert(transaction, post).map(rows -> posted(post, rows, counts));
          }
          return write instanceof Edit edit
              ? edit(transaction, edit)
              : delete(transaction, (Delete) write, counts);
        });
  }

  private static Future<RowSet<Row>> insert(SqlClient transaction, Post post) {
    String target = post.counterKey().id();
    int counter = post.counterKey().counter();
    Buffer keyHash = post.key() == null ? null : hash(counter, target, post.user(), post.key());
    Buffer contentHash = post.key() == null ? null : hash(post.replyTo(), post.text());
    return POST.run(
        transaction,
        target,
        counter,
        post.user(),
        post.text(),
        post.replyTo(),
        keyHash,
        contentHash);
  }

  private static Result posted(Post post, RowSet<Row> rows, LockedCounts counts) {
    if (rows.size() == 0) {
      return new Refused(Comment.unknown());
    }
    Row row = rows.iterator().next();
    if (row.getBoolean("differs")) {
      return new Refused(new ProblemException(Problem.KEY_REUSED));
    }
    if (row.getBoolean("added")) {
      counts.recordWrite(delta(post, post.user(), 1, Micros.of(Comment.of(row).at()), row));
    }
    return new Written(Comment.of(row), row.getBoolean("added"));
  }

  private static Future<Result> edit(SqlClient transaction, Edit edit) {
    CounterKey key = edit.counterKey();
    return EDIT.list(
            transaction, Comment::of, key.id(), key.counter(), edit.id(), edit.user(), edit.text())
        .map(
            found -> {
              if (found.isEmpty()) {
                return new Refused(Comment.unknown());
              }
              return edit.user().equals(found.get(0).user())
                  ? new Written(found.get(0), false)
                  : new Refused(ProblemException.forbidden("Only its author may edit a comment."));
            });
  }

  private static Future<Result> delete(SqlClient transaction, Delete delete, LockedCounts counts) {
    CounterKey key = delete.counterKey();
    boolean anyAuthor = delete.anyAuthor() || counts.accessOf(key).isOwnedBy(delete.actor());
    String requiredAuthor = anyAuthor ? null : delete.user();
    return DELETE
        .run(transaction, key.id(), key.counter(), delete.id(), requiredAuthor)
        .map(rows -> deleted(delete, rows, counts));
  }

  private static Result deleted(Delete delete, RowSet<Row> rows, LockedCounts counts) {
    if (rows.size() == 0) {
      return new Refused(Comment.unknown());
    }
    Row row = rows.iterator().next();
    String author = row.getString("user_id");
    if (row.getBoolean("deleted")) {
      // The history ignores a change at the time 0.
      long gainedAt =
          row.getBoolean("in_history") ? Micros.of(row.getOffsetDateTime("at").toInstant()) : 0;
      String user = Objects.requireNonNullElse(delete.user(), author);
      counts.recordWrite(delta(delete, user, -1, delete.erasing() ? gainedAt : Micros.now(), row));
    } else if (author != null) {
      String detail = "Only its author, its target's owner or a service may delete a comment.";
      return new Refused(ProblemException.of(403, "forbidden", detail));
    }
    return new Deleted();
  }

  private static CountDelta delta(Write write, String user, long delta, long at, Row comment) {
    CounterKey key = write.counterKey();
    return new CountDelta(
        key.target(),
        key.counter(),
        user,
        delta,
        at,
        comment.getLong("id"),
        comment.getLong("parent"));
  }

  /** The hash is stored. Only the last part can hold a line break, so joining is unambiguous. */
  private static Buffer hash(Object... parts) {
    return Buffer.buffer(Hashing.sha256().hashString(Joiner.on('\n').join(parts), UTF_8).asBytes());
  }
}
