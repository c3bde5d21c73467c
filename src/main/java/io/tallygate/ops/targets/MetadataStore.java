package io.tallygate.ops.targets;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.tallygate.counters.cache.CacheWriteThrough;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.model.Count;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.jobs.NewJob;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlReadQueue;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads and edits targets' metadata. Edits that wait together share a transaction. The new access
 * is written through to the cache before anyone is answered, and the transaction also leaves
 * invalidations, in case this gateway does not get that far.
 *
 * <p>A read or an edit fails only with a {@link ProblemException}. Confined to one context.
 */
public final class MetadataStore {
  private static final SqlStatement READ = SqlStatement.load("ops/targets/read_metadata");
  private static final SqlStatement LOCK = SqlStatement.load("ops/targets/lock_metadata");
  private static final SqlStatement WRITE = SqlStatement.load("ops/targets/write_metadata");
  private static final SqlStatement FINISH = SqlStatement.load("ops/targets/finish_edits");
  private static final SqlStatement FIND_OWNED = SqlStatement.load("ops/targets/find_owned");
  private static final Batcher.Limits LIMITS = new Batcher.Limits(200, 10_000);

  private final Database database;
  private final SqlReadQueue reads;
  private final CacheWriteThrough cache;
  private final Fingerprints fingerprints;
  private final int userType;
  private final Batcher<Edit, Future<Edited>> batcher;

  /** A target's new metadata, and a job that must start if and only if that is stored. */
  record Decision(TargetMetadata metadata, @Nullable NewJob job) {}

  record Edited(TargetMetadata metadata, @Nullable UUID job) {}

  /** It changes the first target, given the metadata of all. It may throw a problem. */
  private record Edit(List<Target> targets, Function<List<TargetMetadata>, Decision> decide) {}

  private record Committed(List<Future<Edited>> answers, Map<Target, List<Count>> access) {}

  public MetadataStore(
      Context context,
      Database database,
      RedisTopology topology,
      Fingerprints fingerprints,
      TypeRegistry types) {
    this.database = database;
    this.reads = new SqlReadQueue(context, database);
    this.cache = new CacheWriteThrough(topology);
    this.fingerprints = fingerprints;
    this.userType = types.userType().id();
    this.batcher = new Batcher<>(context, LIMITS, edit -> 1, this::sendAvailable);
  }

  Future<TargetMetadata> read(Target target) {
    return reads
        .run(client -> READ.list(client, TargetMetadata::of, target.type(), target.id()))
        .recover(ProblemException::withoutDatabase)
        .map(found -> Iterables.getFirst(found, TargetMetadata.DEFAULT));
  }

  Future<TargetMetadata> edit(Target target, UnaryOperator<TargetMetadata> change) {
    return edit(List.of(target), stored -> new Decision(change.apply(stored.get(0)), null))
        .map(Edited::metadata);
  }

  /** Gives a page of one user's targets to another user, or to nobody. */
  public Future<Page> reassign(String owner, @Nullable String next) {
    UnaryOperator<TargetMetadata> change =
        stored -> owner.equals(stored.owner()) ? stored.withOwner(next) : stored;
    return database
        .list(FIND_OWNED, TargetColumns::read, owner, LIMITS.batch())
        .compose(owned -> Futures.forEach(owned, target -> edit(target, change)))
        .map(edited -> Page.of(edited.size(), edited.isEmpty()));
  }

  Future<Edited> edit(List<Target> targets, Function<List<TargetMetadata>, Decision> decide) {
    return batcher.submit(new Edit(targets, decide)).compose(answer -> answer);
  }

  private Future<List<Future<Edited>>> sendAvailable(List<Edit> edits) {
    return database
        .workers()
        .failUnavailable(edits, Edit::targets, this::send)
        .recover(ProblemException::withoutDatabase);
  }

  /** The next batch does not wait for Redis, so each answer is a future of its own. */
  private Future<List<Future<Edited>>> send(List<Edit> edits) {
    var spent = Stopwatch.createStarted();
    return Timeouts.within(
            GroupCommit.TIMEOUT, database.transaction(sql -> commit(sql, edits, spent)))
        .recover(ProblemException::withoutDatabase)
        .map(
            committed -> {
              Future<?> written = cache.write(committed.access());
              return committed.answers().stream()
                  .map(each -> written.compose(done -> each))
                  .toList();
            });
  }

  /** A late batch must not commit: its callers got a 503, and may have written again since. */
  private Future<Committed> commit(SqlClient transaction, List<Edit> edits, Stopwatch spent) {
    var targets =
        new ArrayColumns<>(
            edits.stream().flatMap(edit -> edit.targets().stream()).distinct().toList());
    Object[] keys = {targets.ints(Target::type), targets.text(Target::id)};
    return LOCK.run(transaction, keys)
        .map(rows -> rows.stream().collect(toMap(TargetColumns::read, TargetMetadata::of)))
        .compose(
            before -> {
              if (spent.elapsed().compareTo(GroupCommit.TIMEOUT) >= 0) {
                return failedFuture(new UnavailableException("the locks came too late"));
              }
              var after = new HashMap<>(before);
              var answers = edits.stream().map(edit -> apply(transaction, edit, after)).toList();
              return write(transaction, before, after)
                  .compose(written -> FINISH.run(transaction, keys))
                  .map(rows -> new Committed(answers, accessByShard(rows)));
            });
  }

  private static Future<Edited> apply(
      SqlClient transaction, Edit edit, Map<Target, TargetMetadata> current) {
    Decision decision;
    try {
      var stored = edit.targets().stream().map(each -> requireNonNull(current.get(each))).toList();
      decision = edit.decide().apply(stored);
    } catch (ProblemException refused) {
      return failedFuture(refused);
    }
    current.put(edit.targets().get(0), decision.metadata());
    NewJob job = decision.job();
    return job == null
        ? succeededFuture(new Edited(decision.metadata(), null))
        : job.insert(transaction).map(id -> new Edited(decision.metadata(), id));
  }

  private Future<?> write(
      SqlClient transaction,
      Map<Target, TargetMetadata> before,
      Map<Target, TargetMetadata> after) {
    List<Target> changed =
        after.keySet().stream()
            .filter(each -> !Objects.equals(before.get(each), after.get(each)))
            .toList();
    var owners = new HashSet<String>();
    for (Target target : changed) {
      ownerOf(target, requireNonNull(before.get(target))).ifPresent(owners::add);
      ownerOf(target, requireNonNull(after.get(target))).ifPresent(owners::add);
    }
    var targets = new ArrayColumns<>(changed);
    var rows =
        new ArrayColumns<>(changed.stream().map(each -> requireNonNull(after.get(each))).toList());
    return Future.all(
        WRITE.run(
            transaction,
            targets.ints(Target::type),
            targets.text(Target::id),
            rows.text(each -> each.state().word()),
            rows.text(each -> Strings.nullToEmpty(each.owner())),
            targets.longs(each -> ownerPrint(each, requireNonNull(after.get(each)))),
            rows.text(each -> String.join("\n", each.tags())),
            rows.text(each -> each.cleanup().word()),
            rows.longs(TargetMetadata::cleanupId),
            rows.longs(TargetMetadata::deletedAt)),
        StaleQueue.addUsers(transaction, owners),
        StaleQueue.RANKINGS.add(transaction, changed),
        InvalidationOutbox.addForCounts(transaction, changed));
  }

  Optional<String> ownerOf(Target target, TargetMetadata metadata) {
    return Optional.ofNullable(target.type() == userType ? target.id() : metadata.owner());
  }

  private long ownerPrint(Target target, TargetMetadata metadata) {
    return ownerOf(target, metadata).map(fingerprints::of).map(TargetAccess::shorten).orElse(0L);
  }

  private static Map<Target, List<Count>> accessByShard(RowSet<Row> rows) {
    return rows.stream()
        .collect(
            toMap(
                row -> TargetColumns.read(row).withShard(row.getLong(2)),
                row -> List.of(new Count(TargetAccess.COUNTER, row.getLong(3), row.getLong(4)))));
  }
}
