package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes that were acknowledged and that PostgreSQL then refused, kept for an operator.
 *
 * <p>A refusal that the caller was told of is final. Its letter is hidden, and serves only to keep
 * a copy of the change that is still in Redis from being stored later.
 */
public final class DeadLetterStore {
  private static final Logger log = LoggerFactory.getLogger(DeadLetterStore.class);
  private static final SqlStatement KEEP = SqlStatement.load("counters/store/insert_dead_letters");
  private static final SqlStatement READ = SqlStatement.load("counters/store/read_dead_letters");
  private static final SqlStatement DELETE =
      SqlStatement.load("counters/store/delete_dead_letters");
  private static final SqlStatement COUNT = SqlStatement.load("counters/store/count_dead_letters");

  private static final SqlStatement FINAL_REFUSALS =
      SqlStatement.load("counters/store/read_final_refusals");
  private static final int MAX_FINAL = 50_000;

  /**
   * What PostgreSQL refused this recently it would refuse again, so a prompt drain need not ask.
   */
  private static final Duration RECENT = Duration.ofMillis(500);

  private final Database database;
  private final ChangeStore store;

  public DeadLetterStore(Database database, ChangeStore store) {
    this.database = database;
    this.store = store;
  }

  /** One refused change. */
  public record DeadLetter(long id, Change change, String reason, Instant refusedAt) {}

  private record Refused(Change change, String reason) {}

  /**
   * Stores changes that a caller was told had succeeded: each ends up in the record or in a dead
   * letter. Returns those that ended up in a letter, and any that the source's cache has shown and
   * the store has dropped.
   *
   * @param receivedBy when the last of them had been received, in microseconds since 1970
   */
  public Future<List<Change>> storeOrDeadLetter(
      List<Change> changes, ChangeSource source, long receivedBy) {
    return store
        .store(changes, source)
        .compose(
            results ->
                keep(refused(changes, results), receivedBy)
                    .map(kept -> source.epoch() == 0 ? kept : withDropped(kept, changes, results)));
  }

  private static List<Change> withDropped(
      List<Change> kept, List<Change> changes, List<WriteResult> results) {
    var all = new ArrayList<>(kept);
    for (int i = 0; i < changes.size(); i++) {
      if (results.get(i).status() == WriteStatus.DROPPED) {
        all.add(changes.get(i));
      }
    }
    return all;
  }

  /** A reused key is no refusal here: the first use stands, as it would have with no fault. */
  private static List<Refused> refused(List<Change> changes, List<WriteResult> results) {
    var refused = new LinkedHashMap<Change, Refused>();
    for (int i = 0; i < changes.size(); i++) {
      if (!results.get(i).reason().isEmpty()) {
        refused.put(changes.get(i), new Refused(changes.get(i), results.get(i).reason()));
      }
    }
    return List.copyOf(refused.values());
  }

  private Future<List<Change>> keep(List<Refused> refused, long receivedBy) {
    if (refused.isEmpty()) {
      return succeededFuture(List.of());
    }
    log.warn("PostgreSQL refused {} changes, which are kept as dead letters", refused.size());
    return write(refused, null, receivedBy).map(Lists.transform(refused, Refused::change));
  }

  /** Makes the refusal of these changes final. It must succeed before their callers are told. */
  public Future<?> makeFinal(Collection<Change> changes) {
    List<Refused> refused =
        changes.stream()
            .distinct()
            .map(change -> new Refused(change, "its caller was told that it is refused"))
            .toList();
    return refused.isEmpty() ? succeededFuture() : write(refused, Micros.now(), 0);
  }

  private Future<?> write(List<Refused> refused, @Nullable Long finalAt, long receivedBy) {
    var columns = new ArrayColumns<>(refused);
    Buffer[] encoded = columns.bytes(each -> ChangeCodec.encode(List.of(each.change())));
    return database.run(
        client -> KEEP.run(client, encoded, columns.text(Refused::reason), finalAt, receivedBy));
  }

  /** The changes whose refusal became final at this time or later, each with that time. */
  public Future<Map<Change, Long>> finalRefusalsSince(long micros) {
    if (micros > Micros.now() - Micros.of(RECENT)) {
      return succeededFuture(Map.of());
    }
    return database
        .run(client -> FINAL_REFUSALS.run(client, micros, MAX_FINAL))
        .map(
            rows ->
                rows.stream()
                    .collect(
                        Collectors.toMap(row -> decode(row.getBuffer(0)), row -> row.getLong(1))));
  }

  private static Change decode(Buffer change) {
    return ChangeCodec.decode(change.getBytes()).get(0);
  }

  /** Returns the oldest letters whose ids are above {@code after}. */
  public Future<List<DeadLetter>> page(long after, int limit) {
    return database.run(client -> READ.list(client, DeadLetterStore::letter, after, limit, false));
  }

  /** The same, with the hidden letters of final refusals among them. */
  public Future<List<DeadLetter>> pageOfAll(long after, int limit) {
    return database.run(client -> READ.list(client, DeadLetterStore::letter, after, limit, true));
  }

  private static DeadLetter letter(Row row) {
    Change change = decode(row.getBuffer(1));
    return new DeadLetter(
        row.getLong(0), change, row.getString(2), row.getOffsetDateTime(3).toInstant());
  }

  /** Tries the letters again, deletes those that are now stored, and returns how many those are. */
  public Future<Integer> replay(List<DeadLetter> letters) {
    return storeOrDeadLetter(Lists.transform(letters, DeadLetter::change), ChangeSource.DIRECT, 0)
        .compose(
            refused -> {
              var stored = letters.stream().filter(l -> !refused.contains(l.change())).toList();
              return delete(stored).map(stored.size());
            });
  }

  public Future<?> delete(List<DeadLetter> letters) {
    Object ids = new ArrayColumns<>(letters).longs(DeadLetter::id);
    return database.run(client -> DELETE.run(client, ids));
  }

  public Future<Long> count() {
    return database.run(COUNT::one).map(row -> row.getLong(0));
  }
}
