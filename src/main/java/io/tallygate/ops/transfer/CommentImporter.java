package io.tallygate.ops.transfer;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.groupcommit.LockedCounts;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.StagedComments.StagedComment;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stores imported comments under the lock of their counts. Confined to one context. */
final class CommentImporter {
  private static final SqlStatement INSERT = SqlStatement.load("ops/transfer/insert_comments");

  private final GroupCommit<StagedComment, Outcome> commits;
  private final ImportWarnings warnings;
  private final BadRows badRows;
  private long stored;

  /** The statement names these. */
  private enum Outcome {
    STORED,
    STORED_AS_DELETED,
    ALREADY_THERE,
    TARGET_DELETED,
    REFUSED
  }

  CommentImporter(
      Context context, GroupCommitFactory groupCommits, ImportWarnings warnings, BadRows badRows) {
    this.commits =
        groupCommits.create(context, FileKind.COMMENTS.batchSize(), CommentImporter::decide);
    this.warnings = warnings;
    this.badRows = badRows;
  }

  /** How many comments were new. */
  long stored() {
    return stored;
  }

  /** A reply must not come before its thread's first comment. */
  Future<?> store(List<StagedComment> comments) {
    List<Future<Outcome>> outcomes =
        comments.stream()
            .map(each -> commits.submit(each).recover(this::refusalAsOutcome))
            .toList();
    return Future.join(outcomes)
        .map(
            all -> {
              for (int i = 0; i < comments.size(); i++) {
                report(comments.get(i), outcomes.get(i).result());
              }
              return all;
            });
  }

  private Future<Outcome> refusalAsOutcome(Throwable failure) {
    if (ProblemException.is(failure, Problem.TARGET_DELETED)) {
      return succeededFuture(Outcome.TARGET_DELETED);
    }
    return ProblemException.is(failure, Problem.REFUSED)
        ? succeededFuture(Outcome.REFUSED)
        : failedFuture(failure);
  }

  private void report(StagedComment comment, Outcome outcome) {
    if (outcome == Outcome.REFUSED) {
      badRows.reject(comment.row(), "PostgreSQL refused it, or the first comment of its thread.");
    } else if (outcome == Outcome.TARGET_DELETED) {
      warnings.add(Warning.TARGET_DELETED, comment.row().line());
    } else if (outcome != Outcome.ALREADY_THERE) {
      stored++;
      if (!comment.row().commentId().equals(Long.toString(comment.id()))) {
        warnings.add(Warning.NEW_COMMENT_ID, comment.row().line());
      }
    }
  }

  /** Replies have a statement of their own, because it must see the threads' first comments. */
  private static Future<List<Outcome>> decide(
      SqlClient transaction, List<StagedComment> comments, LockedCounts counts) {
    var threads = insert(transaction, comments.stream().filter(each -> each.thread() == 0));
    var replies = insert(transaction, comments.stream().filter(each -> each.thread() != 0));
    return Future.all(threads, replies)
        .map(
            all -> {
              Map<Long, Outcome> byId =
                  Stream.concat(threads.result().stream(), replies.result().stream())
                      .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
              comments.stream()
                  .filter(each -> byId.get(each.id()) == Outcome.STORED)
                  .forEach(each -> counts.recordWrite(each.counterKey(), "", 1));
              return Lists.transform(
                  comments, each -> byId.getOrDefault(each.id(), Outcome.ALREADY_THERE));
            });
  }

  private static Future<List<Map.Entry<Long, Outcome>>> insert(
      SqlClient transaction, Stream<StagedComment> some) {
    List<StagedComment> comments = some.toList();
    var columns = new ArrayColumns<>(comments);
    return INSERT.list(
        transaction,
        row -> Map.entry(row.getLong(0), Outcome.valueOf(row.getString(1))),
        columns.longs(StagedComment::id),
        columns.longs(StagedComment::thread),
        columns.text(each -> each.row().id()),
        columns.ints(each -> each.row().counter().id()),
        columns.text(each -> each.row().commentId()),
        comments.stream().map(each -> each.row().user()).toArray(String[]::new),
        columns.longs(each -> each.row().at()),
        comments.stream().map(each -> each.row().text()).toArray(String[]::new));
  }
}
