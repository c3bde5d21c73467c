package io.tallygate.ops.transfer;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.groupcommit.LockedCounts;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.ParsedRow.ParsedCount;
import io.tallygate.ops.transfer.StagedCounts.StagedCount;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sets the exact counters that have never been written. Confined to one context. */
final class ExactValueImporter {
  private static final SqlStatement FIND_WRITTEN = SqlStatement.load("ops/transfer/find_written");
  private static final int MAX_GROUP = 1000;

  private final GroupCommit<Write, Boolean> commits;
  private final ImportWarnings warnings;
  private final BadRows badRows;

  private record Write(CounterKey counterKey, long value) implements GroupCommit.SingleWrite {}

  ExactValueImporter(
      Context context, GroupCommitFactory groupCommits, ImportWarnings warnings, BadRows badRows) {
    this.commits = groupCommits.create(context, MAX_GROUP, ExactValueImporter::decide);
    this.warnings = warnings;
    this.badRows = badRows;
  }

  /** No count may appear twice. */
  Future<?> set(List<StagedCount> counts) {
    return Future.join(counts.stream().map(this::set).toList());
  }

  private Future<Boolean> set(StagedCount count) {
    ParsedCount given = requireNonNull(count.given());
    return commits
        .submit(new Write(count.counterKey(), given.value()))
        .onSuccess(
            isSet -> {
              if (!isSet) {
                warnings.add(Warning.EXACT_ALREADY_WRITTEN, given.line());
              }
            })
        .recover(cause -> rejectIfRefused(cause, given));
  }

  private Future<Boolean> rejectIfRefused(Throwable failure, ParsedCount given) {
    if (ProblemException.is(failure, Problem.TARGET_DELETED)) {
      warnings.add(Warning.TARGET_DELETED, given.line());
      return Future.succeededFuture(false);
    } else if (ProblemException.is(failure, Problem.REFUSED)) {
      badRows.reject(given, "PostgreSQL refused it.");
      return Future.succeededFuture(false);
    }
    return failedFuture(failure);
  }

  private static Future<List<Boolean>> decide(
      SqlClient transaction, List<Write> writes, LockedCounts counts) {
    var columns = new ArrayColumns<>(Lists.transform(writes, Write::counterKey));
    return FIND_WRITTEN
        .run(transaction, columns.text(CounterKey::id), columns.ints(CounterKey::counter))
        .map(written -> setUntouched(writes, written, counts));
  }

  private static List<Boolean> setUntouched(
      List<Write> writes, RowSet<Row> written, LockedCounts counts) {
    var untouched = new ArrayList<>(Collections.nCopies(writes.size(), true));
    written.forEach(row -> untouched.set(row.getInteger(0) - 1, false));
    for (int i = 0; i < writes.size(); i++) {
      if (untouched.get(i)) {
        counts.recordWrite(writes.get(i).counterKey(), "", writes.get(i).value());
      }
    }
    return untouched;
  }
}
