package io.tallygate.testing;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.Facts;
import io.tallygate.model.Identity;
import io.tallygate.model.Outcome;
import io.tallygate.model.Question;
import io.tallygate.model.TargetType;
import io.tallygate.model.Verdict;
import io.tallygate.postgres.Database;
import io.tallygate.settings.Settings;
import io.tallygate.store.Catalog;
import io.tallygate.store.Journal;
import io.tallygate.store.Ledger;
import io.tallygate.store.Source;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** A ledger on a new database with the default counters, for blocking calls from any thread. */
public final class TestLedger implements AutoCloseable {
  private static final long LIMIT_SECONDS = 60;

  public static final TargetType POST = Settings.load(Map.of()).model().type("post");
  public static final Counter LIKE = POST.counter("like");
  public static final Counter DISLIKE = POST.counter("dislike");
  public static final Counter COLLECT = POST.counter("collect");
  public static final Counter VIEW = POST.counter("view");

  private final Sql sql = new Sql(Servers.newDatabase());
  private final Vertx vertx = Vertx.vertx();
  private final Context context = vertx.getOrCreateContext();
  private final Ledger ledger;

  public TestLedger() {
    var settings = Settings.load(Map.of("TALLYGATE_POSTGRES_URL", sql.url()));
    ledger =
        Ledger.on(
            new Database(
                vertx, settings::requirePostgres, pool -> Catalog.declare(pool, settings.model())),
            Journal.NONE);
    await(opening -> opening.database().require());
  }

  public static Change tap(String id, Counter counter, String user, boolean on, long at) {
    return new Change.Tap(POST.target(id), counter.id(), counter.groupId(), user, on, at);
  }

  public static Change keyedViews(String id, long delta, String user, String key, long at) {
    var identity = new Identity.Key(VIEW.id(), user, key);
    return new Change.Addition(POST.target(id), VIEW.id(), user, delta, identity, at);
  }

  public static Change views(String id, long delta, Identity.Serial serial, long at) {
    return new Change.Addition(POST.target(id), VIEW.id(), "", delta, serial, at);
  }

  public Sql sql() {
    return sql;
  }

  public List<Verdict> store(Change... changes) {
    return store(List.of(changes));
  }

  public List<Verdict> store(List<Change> changes) {
    return store(changes, Source.DIRECT);
  }

  public List<Verdict> store(List<Change> changes, Source source) {
    var outcomes = await(open -> open.store().store(changes, source));
    return outcomes.stream().map(Outcome::verdict).toList();
  }

  /** Returns what is stored about these members of a target, and maybe about others. */
  public Facts facts(String id, List<String> users, List<Identity.Key> keys) {
    return facts(id, Question.Scope.COUNTS, users, keys);
  }

  public Facts facts(String id, Question.Scope scope, List<String> users, List<Identity.Key> keys) {
    var question = new Question(POST.target(id), scope, Set.copyOf(users), Set.copyOf(keys));
    return await(open -> open.reader().answer(List.of(question))).get(0);
  }

  public long count(String id, Counter counter) {
    return sql.count(POST.name(), id, counter.name());
  }

  public <T> T await(Function<Ledger, Future<T>> work) {
    Promise<T> result = Promise.promise();
    context.runOnContext(
        ignored -> Future.succeededFuture(ledger).compose(work).onComplete(result));
    return join(result.future());
  }

  @Override
  public void close() {
    join(vertx.close());
  }

  private static <T> T join(Future<T> work) {
    return work.toCompletionStage().toCompletableFuture().orTimeout(LIMIT_SECONDS, SECONDS).join();
  }
}
