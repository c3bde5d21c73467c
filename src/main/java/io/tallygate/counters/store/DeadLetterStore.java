package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Micros;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps, for an operator, the changes that were acknowledged and that PostgreSQL then refused.
 *
 * <p>If the caller was told of the refusal, it is final. That dead letter is hidden, and only stops
 * a copy of the change that is still in Redis from being stored later.
 */
public final class DeadLetterStore {
  private static final Logger log = LoggerFactory.getLogger(DeadLetterStore.class);
  private static final SqlStatement INSERT =
      SqlStatement.load("counters/store/insert_dead_letters");
  private static final SqlStatement READ = SqlStatement.load("counters/store/read_dead_letters");
  private static final SqlStatement DELETE =
      SqlStatement.load("counters/store/delete_dead_letters");
  private static final SqlStatement COUNT = SqlStatement.load("counters/store/count_dead_letters");

  private static final SqlStatement FINAL_REFUSALS =
      SqlStatement.load("counters/store/read_final_refusals");
  private static final int MAX_FINAL_REFUSALS = 50_000;

  /** PostgreSQL would repeat a refusal this recent, so a prompt drain need not look it up. */
  private static final Duration RECENT = Duration.ofMillis(500);

  private final Database database;
  private final ChangeStore store;

  public DeadLetterStore(Database database, ChangeStore store) {
    this.database = database;
    this.store = store;
  }

  public record DeadLetter(long id, Change change, String reason, Instant refusedAt) {}

  /**
   * Stores acknowledged changes, and keeps each one that PostgreSQL refuses as a dead letter.
   * Returns the refused changes, and also the dropped ones if the source's cache has shown them.
   *
   * @param receivedBy when the last of the changes was received, in microseconds since 1970
   */
  public Future<List<Change>> storeOrDeadLetter(
      List<Change> changes, ChangeSource source, long receivedBy) {
    return store
        .store(changes, source)
        .compose(results -> keepRefused(changes, results, source, receivedBy));
  }

  /** A reused key makes no dead letter, because its first use has been counted. */
  private Future<List<Change>> keepRefused(
      List<Change> changes, List<ChangeResult> results, ChangeSource source, long receivedBy) {
    var reasons = new LinkedHashMap<Change, String>();
    var dropped = new ArrayList<Change>();
    for (int i = 0; i < changes.size(); i++) {
      if (!results.get(i).reason().isEmpty()) {
        reasons.put(changes.get(i), results.get(i).reason());
      } else if (source.epoch() != 0 && results.get(i).status() == ChangeStatus.DROPPED) {
        dropped.add(changes.get(i));
      }
    }
    if (!reasons.isEmpty()) {
      log.warn("PostgreSQL refused {} changes, which are kept as dead letters", reasons.size());
    }
    return write(reasons, null, receivedBy)
        .map(Stream.concat(reasons.keySet().stream(), dropped.stream()).toList());
  }

  /** Makes the refusal of these changes final. It must succeed before their callers are told. */
  public Future<?> makeFinal(Collection<Change> changes) {
    var reasons = Maps.toMap(changes, change -> "its caller was told that it is refused");
    return write(reasons, Micros.now(), 0);
  }

  private Future<?> write(Map<Change, String> reasons, @Nullable Long finalAt, long receivedBy) {
    if (reasons.isEmpty()) {
      return succeededFuture();
    }
    Buffer[] changes =
        new ArrayColumns<>(reasons.keySet()).bytes(change -> ChangeCodec.encode(List.of(change)));
    String[] texts = reasons.values().toArray(String[]::new);
    return database.run(INSERT, changes, texts, finalAt, receivedBy);
  }

  /** The changes whose refusal became final at this time or later, each with that time. */
  public Future<Map<Change, Long>> finalRefusalsSince(long micros) {
    if (micros > Micros.now() - Micros.of(RECENT)) {
      return succeededFuture(Map.of());
    }
    return database
        .run(FINAL_REFUSALS, micros, MAX_FINAL_REFUSALS)
        .map(rows -> rows.stream().collect(toMap(r -> decode(r.getBuffer(0)), r -> r.getLong(1))));
  }

  private static Change decode(Buffer change) {
    return ChangeCodec.decode(change.getBytes()).get(0);
  }

  /** Returns the oldest dead letters whose ids are above {@code after}. */
  public Future<List<DeadLetter>> page(long after, int limit) {
    return database.list(READ, DeadLetterStore::parse, after, limit, false);
  }

  /** Like {@link #page}, but includes the hidden dead letters of final refusals. */
  public Future<List<DeadLetter>> pageOfAll(long after, int limit) {
    return database.list(READ, DeadLetterStore::parse, after, limit, true);
  }

  private static DeadLetter parse(Row row) {
    Instant refusedAt = row.getOffsetDateTime(3).toInstant();
    return new DeadLetter(row.getLong(0), decode(row.getBuffer(1)), row.getString(2), refusedAt);
  }

  /** Tries dead letters again, deletes those that get stored, and returns their number. */
  public Future<Integer> replay(List<DeadLetter> deadLetters) {
    return storeOrDeadLetter(
            Lists.transform(deadLetters, DeadLetter::change), ChangeSource.DIRECT, 0)
        .map(
            refused ->
                deadLetters.stream().filter(each -> !refused.contains(each.change())).toList())
        .compose(stored -> delete(stored).map(stored.size()));
  }

  public Future<?> delete(List<DeadLetter> deadLetters) {
    Object ids = new ArrayColumns<>(deadLetters).longs(DeadLetter::id);
    return database.run(DELETE, ids);
  }

  public Future<Long> count() {
    return database.one(COUNT).map(row -> row.getLong(0));
  }
}
