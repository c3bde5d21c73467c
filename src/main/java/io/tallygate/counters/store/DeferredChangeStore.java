package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * Keeps acknowledged changes on Citus's coordinator while their worker is down, so that the drain
 * can go on storing the others. Few gather here, because their targets answer 503 from then on.
 */
public final class DeferredChangeStore {
  private static final SqlStatement INSERT = SqlStatement.load("counters/store/defer_changes");
  private static final SqlStatement READ =
      SqlStatement.load("counters/store/read_deferred_changes");
  private static final SqlStatement DELETE =
      SqlStatement.load("counters/store/delete_deferred_changes");
  private static final SqlStatement COUNT =
      SqlStatement.load("counters/store/count_deferred_changes");

  private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
  private static final int PAGE_SIZE = 2000;

  private final Database database;
  private final DeadLetterStore deadLetters;
  private long lastId;

  /**
   * The changes that are not in their targets' rows: those that never will be, and those that wait.
   */
  public record Unstored(List<Change> refused, List<Change> deferred) {}

  /** The changes of one target. */
  private record Deferred(long id, List<Change> changes) {
    String targetId() {
      return changes.get(0).target().id();
    }
  }

  public DeferredChangeStore(Database database, DeadLetterStore deadLetters) {
    this.database = database;
    this.deadLetters = deadLetters;
  }

  /**
   * Like {@link DeadLetterStore#storeOrDeadLetter}, but defers the changes whose worker is down.
   * Those are invalidated when they are stored at last.
   */
  public Future<Unstored> storeOrDefer(List<Change> changes, ChangeSource source, long receivedBy) {
    return database
        .workers()
        .findDown(Lists.transform(changes, change -> change.target().id()))
        .compose(
            down -> {
              Predicate<Change> waits = change -> down.contains(change.target().id());
              List<Change> deferred =
                  down.isEmpty() ? List.of() : changes.stream().filter(waits).toList();
              List<Change> others =
                  deferred.isEmpty() ? changes : changes.stream().filter(waits.negate()).toList();
              return defer(deferred)
                  .compose(kept -> deadLetters.storeOrDeadLetter(others, source, receivedBy))
                  .map(refused -> new Unstored(refused, deferred));
            });
  }

  private Future<?> defer(List<Change> changes) {
    if (changes.isEmpty()) {
      return succeededFuture();
    }
    var targets =
        new ArrayColumns<>(
            changes.stream().collect(groupingBy(change -> change.target().id())).values());
    return database.run(
        INSERT,
        targets.text(own -> own.get(0).target().id()),
        targets.ints(List::size),
        targets.bytes(ChangeCodec::encode));
  }

  public static Future<Long> count(Database database) {
    return database.isDistributed()
        ? database.one(COUNT).map(row -> row.getLong(0))
        : succeededFuture(0L);
  }

  /**
   * Stores a page of those whose worker is back, and returns a delay. Every gateway may do so at
   * once.
   */
  public Future<Duration> step() {
    if (!database.workers().hasDeferredChanges()) {
      return succeededFuture(POLL_INTERVAL);
    }
    return database
        .list(
            READ,
            row -> new Deferred(row.getLong(0), ChangeCodec.decode(row.getBuffer(1).getBytes())),
            lastId,
            PAGE_SIZE)
        .compose(
            page -> storeAvailable(page).map(page.isEmpty() ? 0 : page.get(page.size() - 1).id()))
        .onSuccess(id -> lastId = id)
        .map(id -> id == 0 ? POLL_INTERVAL : Duration.ZERO)
        .otherwise(POLL_INTERVAL);
  }

  private Future<?> storeAvailable(List<Deferred> page) {
    return database
        .workers()
        .findDown(Lists.transform(page, Deferred::targetId))
        .map(down -> page.stream().filter(each -> !down.contains(each.targetId())).toList())
        .compose(ready -> ready.isEmpty() ? succeededFuture() : store(ready).mapEmpty());
  }

  private Future<?> store(List<Deferred> ready) {
    List<Change> changes = ready.stream().flatMap(each -> each.changes().stream()).toList();
    Object ids = new ArrayColumns<>(ready).longs(Deferred::id);
    return deadLetters
        .storeOrDeadLetter(changes, ChangeSource.DIRECT, 0)
        .compose(stored -> database.run(DELETE, ids));
  }
}
