package io.tallygate.transfer;

import static io.vertx.core.Future.failedFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.decided.Account;
import io.tallygate.decided.GroupCommit;
import io.tallygate.decided.Revisions;
import io.tallygate.http.Refusal;
import io.tallygate.model.Problem;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.tallygate.transfer.Notes.Note;
import io.tallygate.transfer.Staging.Given;
import io.tallygate.transfer.Staging.Named;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Sets the exact counters that have never been written. Confined to one context. */
final class ExactValues {
  private static final Statement FIND_WRITTEN = Statement.load("transfer/find_written");
  private static final int MAX_GROUP = 1000;

  private final GroupCommit<Setting, Boolean> commits;
  private final Notes notes;

  private record Setting(Account account, Given given) implements GroupCommit.Write {}

  ExactValues(GroupCommit.Backend backend, Notes notes) {
    this.commits = new GroupCommit<>(backend, MAX_GROUP, ExactValues::decide);
    this.notes = notes;
  }

  /** The counts must be distinct. */
  Future<?> set(List<Named> counts) {
    return Future.join(
        counts.stream()
            .map(each -> set(new Setting(each.account(), requireNonNull(each.given()))))
            .toList());
  }

  private Future<Boolean> set(Setting setting) {
    Line line = setting.given().line();
    return commits
        .submit(setting)
        .recover(
            failure ->
                failedFuture(
                    isAboutContent(failure) ? line.bad("PostgreSQL refused it.") : failure))
        .onSuccess(
            isSet -> {
              if (!isSet) {
                notes.add(Note.WRITTEN, line);
              }
            });
  }

  private static boolean isAboutContent(Throwable failure) {
    return failure instanceof Refusal refusal && refusal.problem().equals(Problem.REFUSED);
  }

  private static Future<List<Boolean>> decide(
      SqlClient transaction, List<Setting> settings, Revisions revisions) {
    var columns = new Columns<>(Lists.transform(settings, Setting::account));
    return FIND_WRITTEN
        .run(transaction, columns.text(Account::id), columns.ints(Account::counter))
        .map(
            written -> {
              var untouched = new ArrayList<>(Collections.nCopies(settings.size(), true));
              written.forEach(row -> untouched.set(row.getInteger(0) - 1, false));
              for (int i = 0; i < settings.size(); i++) {
                if (untouched.get(i)) {
                  revisions.write(settings.get(i).account(), "", settings.get(i).given().value());
                }
              }
              return untouched;
            });
  }
}
