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
import io.tallygate.ops.transfer.StagingTables.Given;
import io.tallygate.ops.transfer.StagingTables.Named;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sets the exact counters that have never been written. Confined to one context. */
final class ExactValueImporter {
  private static final SqlStatement FIND_WRITTEN = SqlStatement.load("ops/transfer/find_written");
  private static final int MAX_GROUP = 1000;

  private final GroupCommit<Setting, Boolean> commits;
  private final ImportWarnings warnings;

  private record Setting(CounterKey counterKey, Given given) implements GroupCommit.Write {}

  ExactValueImporter(Context context, GroupCommitFactory groupCommits, ImportWarnings warnings) {
    this.commits = groupCommits.create(context, MAX_GROUP, ExactValueImporter::decide);
    this.warnings = warnings;
  }

  /** The counts must be distinct. */
  Future<?> set(List<Named> counts) {
    return Future.join(
        counts.stream()
            .map(each -> set(new Setting(each.account(), requireNonNull(each.given()))))
            .toList());
  }

  private Future<Boolean> set(Setting setting) {
    SourceLine line = setting.given().line();
    return commits
        .submit(setting)
        .recover(
            failure ->
                failedFuture(
                    isAboutContent(failure) ? line.bad("PostgreSQL refused it.") : failure))
        .onSuccess(
            isSet -> {
              if (!isSet) {
                warnings.add(Warning.WRITTEN, line);
              }
            });
  }

  private static boolean isAboutContent(Throwable failure) {
    return failure instanceof ProblemException refused && refused.problem().equals(Problem.REFUSED);
  }

  private static Future<List<Boolean>> decide(
      SqlClient transaction, List<Setting> settings, LockedCounts counts) {
    var columns = new ArrayColumns<>(Lists.transform(settings, Setting::counterKey));
    return FIND_WRITTEN
        .run(transaction, columns.text(CounterKey::id), columns.ints(CounterKey::counter))
        .map(
            written -> {
              var untouched = new ArrayList<>(Collections.nCopies(settings.size(), true));
              written.forEach(row -> untouched.set(row.getInteger(0) - 1, false));
              for (int i = 0; i < settings.size(); i++) {
                if (untouched.get(i)) {
                  counts.write(settings.get(i).counterKey(), "", settings.get(i).given().value());
                }
              }
              return untouched;
            });
  }
}
