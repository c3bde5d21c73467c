package io.tallygate.ops.reconcile;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.tallygate.counters.cache.CacheInspector;
import io.tallygate.counters.cache.CacheInspector.CleanTarget;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.counters.store.StaleQueue;
import io.tallygate.model.Count;
import io.tallygate.model.SnapshotQuery;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.ops.derived.RefreshWorker;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.ops.jobs.Page;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The job that checks PostgreSQL's counts against its rows, and then Redis against PostgreSQL.
 *
 * <p>A cached target counts as wrong only if it is clean, and did not change during the comparison.
 * A busy target needs no check, because the drain compares the counts that change and samples the
 * others.
 */
public final class Reconciler implements JobHandler {
  public static final String NAME = "reconcile";

  /**
   * A position is "rows COUNTER TARGET", "threads COMMENT", "rollups CURSOR", "rankings CURSOR" or
   * "cache PARTITION CURSOR".
   */
  private static final Splitter WORDS = Splitter.on(' ').limit(3);

  private final RowRecounter recounter;
  private final RefreshWorker rollups;
  private final RefreshWorker rankings;
  private final SnapshotReader reader;
  private final InvalidationOutbox outbox;
  private final CacheInspector inspector;

  public Reconciler(Database database, CacheInspector inspector) {
    this.recounter = new RowRecounter(database);
    this.rollups = new RefreshWorker(database, StaleQueue.ROLLUPS);
    this.rankings = new RefreshWorker(database, StaleQueue.RANKINGS);
    this.reader = new SnapshotReader(database);
    this.outbox = new InvalidationOutbox(database);
    this.inspector = inspector;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> progressNames() {
    return List.of("checked", "repaired");
  }

  @Override
  public Future<Step> step(Job job) {
    if (job.position().isEmpty()) {
      return checkRows(0, "");
    }
    List<String> words = WORDS.splitToList(job.position());
    return switch (words.get(0)) {
      case "rows" -> checkRows(Integer.parseInt(words.get(1)), words.get(2));
      case "threads" -> checkThreads(Long.parseLong(words.get(1)));
      case "rollups" -> checkDerived(rollups, job.position(), "rankings " + Page.START);
      case "rankings" -> checkDerived(rankings, job.position(), startOf(0));
      default -> checkCache(Integer.parseInt(words.get(1)), words.get(2));
    };
  }

  private Future<Step> checkRows(int counter, String target) {
    return recounter.countsAfter(counter, target).map(page -> after(page, "rows ", "threads 0"));
  }

  private Future<Step> checkThreads(long comment) {
    return recounter
        .threadsAfter(comment)
        .map(page -> after(page, "threads ", "rollups " + Page.START));
  }

  private static Future<Step> checkDerived(RefreshWorker worker, String position, String atEnd) {
    String phase = position.substring(0, position.indexOf(' ') + 1);
    return worker
        .refreshAllAfter(position.substring(phase.length()))
        .map(page -> step(page.next() == null ? atEnd : phase + page.next(), 0, page.count()));
  }

  private static Step after(RowRecounter.Page page, String phase, String atEnd) {
    return step(page.last() == null ? atEnd : phase + page.last(), page.checked(), page.repaired());
  }

  private Future<Step> checkCache(int index, String cursor) {
    List<Partition> partitions = inspector.partitions();
    if (index >= partitions.size()) {
      return succeededFuture(step(null, 0, 0));
    }
    Partition partition = partitions.get(index);
    var skip = new Step(startOf(index + 1), Map.of("unreachablePartitions", 1L));
    return inspector
        .scanClean(partition, cursor)
        .compose(page -> compare(partition, page), unreachable -> succeededFuture(skip));
  }

  private Future<Step> compare(Partition partition, CacheInspector.Page<CleanTarget> page) {
    List<CleanTarget> cached = page.targets();
    String next =
        page.cursor().equals(CacheInspector.START_CURSOR)
            ? startOf(partition.index() + 1)
            : "cache " + partition.index() + " " + page.cursor();
    long counts =
        cached.stream()
            .flatMap(target -> target.counts().stream())
            .filter(each -> !each.isAccess())
            .count();
    return reader
        .read(Lists.transform(cached, each -> SnapshotQuery.countsOf(each.target())))
        .compose(stored -> evictDiffering(partition, cached, stored))
        .map(evicted -> step(next, counts, evicted));
  }

  /**
   * Returns the number of repairs. A shard that has moved, or a count that only waits for its
   * write-through, is about to be updated anyway. It is evicted too, but is not counted as a
   * repair.
   */
  private Future<Integer> evictDiffering(
      Partition partition, List<CleanTarget> cached, List<TargetSnapshot> stored) {
    var behind = new ArrayList<CleanTarget>();
    var wrong = new ArrayList<CleanTarget>();
    for (int i = 0; i < cached.size(); i++) {
      List<Count> inCache = cached.get(i).counts();
      List<Count> inDatabase = requireNonNull(stored.get(i).counts());
      if (stored.get(i).movedTo() != null) {
        behind.add(cached.get(i));
      } else if (!Count.agree(inCache, inDatabase)) {
        (revisions(inCache) < revisions(inDatabase) ? behind : wrong).add(cached.get(i));
      }
    }
    return inspector
        .evict(partition, behind)
        .compose(evicted -> evictUnlessInvalidated(partition, wrong));
  }

  /** A pending invalidation explains the difference, and the drain will apply it. */
  private Future<Integer> evictUnlessInvalidated(Partition partition, List<CleanTarget> wrong) {
    return outbox
        .pendingAmong(partition.index(), Lists.transform(wrong, CleanTarget::target))
        .map(ids -> wrong.stream().filter(each -> !ids.contains(each.target().id())).toList())
        .compose(unexplained -> inspector.evict(partition, unexplained));
  }

  private static long revisions(List<Count> counts) {
    return counts.stream().mapToLong(Count::revision).sum();
  }

  private static String startOf(int partition) {
    return "cache " + partition + " " + CacheInspector.START_CURSOR;
  }

  private static Step step(@Nullable String next, long checked, long repaired) {
    Meters.RECONCILE_REPAIRS.increment((double) repaired);
    return new Step(next, Map.of("checked", checked, "repaired", repaired));
  }
}
