package io.tallygate.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallygate.config.Settings;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeSource;
import io.tallygate.counters.store.ChangeStore;
import io.tallygate.counters.store.CounterCatalog;
import io.tallygate.counters.store.DeadLetterStore;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Change;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Counter;
import io.tallygate.model.IncrementId;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.model.TargetType;
import io.tallygate.platform.postgres.Database;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A {@link ChangeStore} on a new database with the default counters. Its methods block, and may be
 * called from any thread.
 */
public final class TestStore implements AutoCloseable {
  private static final long TIMEOUT_SECONDS = 60;

  public static final TargetType POST = Settings.load(Map.of()).types().type("post");
  public static final Counter LIKE = POST.counter("like");
  public static final Counter DISLIKE = POST.counter("dislike");
  public static final Counter COLLECT = POST.counter("collect");
  public static final Counter VIEW = POST.counter("view");

  private final Sql sql = new Sql(TestServers.newDatabase());
  private final Vertx vertx = Vertx.vertx();
  private final Context context = vertx.getOrCreateContext();
  private final Database database;
  private final ChangeStore store;

  public TestStore() {
    var settings = Settings.load(Map.of("TALLYGATE_POSTGRES_URL", sql.url()));
    database =
        new Database(
            vertx,
            settings::requirePostgres,
            pool -> CounterCatalog.declare(pool, settings.types()));
    store = new ChangeStore(database, ChangeListeners.NONE);
    await(database::require);
  }

  public static Change tap(String id, Counter counter, String user, boolean on, long at) {
    return new Change.ReactionChange(
        POST.target(id), counter.id(), counter.groupId(), user, on, at);
  }

  public static Change keyedViews(String id, long delta, String user, String key, long at) {
    var identity = new IncrementId.IdempotencyKey(VIEW.id(), user, key);
    return new Change.Increment(POST.target(id), VIEW.id(), user, delta, identity, at);
  }

  public static Change views(String id, long delta, IncrementId.Serial serial, long at) {
    return new Change.Increment(POST.target(id), VIEW.id(), "", delta, serial, at);
  }

  public Sql sql() {
    return sql;
  }

  public List<ChangeStatus> store(Change... changes) {
    return store(List.of(changes));
  }

  public List<ChangeStatus> store(List<Change> changes) {
    return store(changes, ChangeSource.DIRECT);
  }

  public List<ChangeStatus> store(List<Change> changes, ChangeSource source) {
    var results = await(() -> store.store(changes, source));
    return results.stream().map(ChangeResult::status).toList();
  }

  /** Returns a snapshot that covers these members of a target, and possibly others. */
  public TargetSnapshot snapshot(
      String id, List<String> users, List<IncrementId.IdempotencyKey> keys) {
    return snapshot(id, SnapshotQuery.Scope.COUNTS, users, keys);
  }

  public TargetSnapshot snapshot(
      String id,
      SnapshotQuery.Scope scope,
      List<String> users,
      List<IncrementId.IdempotencyKey> keys) {
    var query = new SnapshotQuery(POST.target(id), scope, Set.copyOf(users), Set.copyOf(keys));
    return await(() -> new SnapshotReader(database).read(List.of(query))).get(0);
  }

  public long count(String id, Counter counter) {
    return sql.count(POST.name(), id, counter.name());
  }

  public DeadLetterStore deadLetters() {
    return new DeadLetterStore(database, store);
  }

  public <T> T await(Supplier<Future<T>> work) {
    Promise<T> result = Promise.promise();
    context.runOnContext(
        ignored -> Future.succeededFuture().compose(now -> work.get()).onComplete(result));
    return join(result.future());
  }

  @Override
  public void close() {
    join(vertx.close());
  }

  private static <T> T join(Future<T> work) {
    return work.toCompletionStage()
        .toCompletableFuture()
        .orTimeout(TIMEOUT_SECONDS, SECONDS)
        .join();
  }
}
