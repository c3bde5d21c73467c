package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Outcome;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Database;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes that were acknowledged and that PostgreSQL then refused, kept for an operator. */
public final class DeadLetters {
  private static final Logger log = LoggerFactory.getLogger(DeadLetters.class);
  private static final Statement KEEP = Statement.load("store/keep_dead_letters");
  private static final Statement READ = Statement.load("store/read_dead_letters");
  private static final Statement DELETE = Statement.load("store/delete_dead_letters");
  private static final Statement COUNT = Statement.load("store/count_dead_letters");

  private final Database database;
  private final Store store;

  public DeadLetters(Database database, Store store) {
    this.database = database;
    this.store = store;
  }

  /** One refused change. */
  public record Letter(long id, Change change, String reason, Instant refusedAt) {}

  private record Refused(Change change, String reason) {}

  /**
   * Stores changes that a caller was told had succeeded: each ends up in the record or in a dead
   * letter. Returns those that ended up in a letter, and any that the source's cache has shown and
   * the store has dropped.
   */
  public Future<List<Change>> storeOrKeep(List<Change> changes, Source source) {
    return store
        .store(changes, source)
        .compose(
            outcomes ->
                keep(refused(changes, outcomes))
                    .map(
                        kept -> source.epoch() == 0 ? kept : withDropped(kept, changes, outcomes)));
  }

  private static List<Change> withDropped(
      List<Change> kept, List<Change> changes, List<Outcome> outcomes) {
    var all = new ArrayList<>(kept);
    for (int i = 0; i < changes.size(); i++) {
      if (outcomes.get(i).verdict() == Verdict.DROPPED) {
        all.add(changes.get(i));
      }
    }
    return all;
  }

  /** A reused key is no refusal here: the first use stands, as it would have with no fault. */
  private static List<Refused> refused(List<Change> changes, List<Outcome> outcomes) {
    var refused = new LinkedHashMap<Change, Refused>();
    for (int i = 0; i < changes.size(); i++) {
      if (!outcomes.get(i).reason().isEmpty()) {
        refused.put(changes.get(i), new Refused(changes.get(i), outcomes.get(i).reason()));
      }
    }
    return List.copyOf(refused.values());
  }

  private Future<List<Change>> keep(List<Refused> refused) {
    if (refused.isEmpty()) {
      return succeededFuture(List.of());
    }
    log.warn("PostgreSQL refused {} changes, which are kept as dead letters", refused.size());
    var columns = new Columns<>(refused);
    Buffer[] encoded = columns.bytes(each -> ChangeFormat.encode(List.of(each.change())));
    return database
        .run(client -> KEEP.run(client, encoded, columns.text(Refused::reason)))
        .map(Lists.transform(refused, Refused::change));
  }

  /** Returns the oldest letters whose ids are above {@code after}. */
  public Future<List<Letter>> page(long after, int limit) {
    return database.run(client -> READ.list(client, DeadLetters::letter, after, limit));
  }

  private static Letter letter(Row row) {
    Change change = ChangeFormat.decode(row.getBuffer(1).getBytes()).get(0);
    return new Letter(
        row.getLong(0), change, row.getString(2), row.getOffsetDateTime(3).toInstant());
  }

  /** Tries the letters again, deletes those that are now stored, and returns how many those are. */
  public Future<Integer> replay(List<Letter> letters) {
    return storeOrKeep(Lists.transform(letters, Letter::change), Source.DIRECT)
        .compose(
            refused -> {
              var stored = letters.stream().filter(l -> !refused.contains(l.change())).toList();
              return delete(stored).map(stored.size());
            });
  }

  public Future<?> delete(List<Letter> letters) {
    Object ids = new Columns<>(letters).longs(Letter::id);
    return database.run(client -> DELETE.run(client, ids));
  }

  public Future<Long> count() {
    return database.run(COUNT::one).map(row -> row.getLong(0));
  }
}
