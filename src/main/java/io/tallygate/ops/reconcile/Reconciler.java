package io.tallygate.ops.reconcile;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.tallygate.counters.cache.CacheScanner;
import io.tallygate.counters.cache.CacheScanner.CleanTarget;
import io.tallygate.counters.store.InvalidationOutbox;
import io.tallygate.counters.store.SnapshotReader;
import io.tallygate.model.Count;
import io.tallygate.model.TargetQuery;
import io.tallygate.model.TargetSnapshot;
import io.tallygate.ops.jobs.Job;
import io.tallygate.ops.jobs.JobHandler;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The last net: checks PostgreSQL's counts against its rows, then Redis against PostgreSQL.
 *
 * <p>A cached target counts as wrong only if it had nothing to store, and did not change while it
 * was compared. A busy one needs no check: the drain compares the counts that move, and samples the
 * others.
 */
public final class Reconciler implements JobHandler {
  public static final String NAME = "reconcile";

  /**
   * Positions are "rows COUNTER TARGET", then "threads COMMENT", and then "cache PARTITION CURSOR".
   */
  private static final Splitter WORDS = Splitter.on(' ').limit(3);

  private final RowRecounter recount;
  private final SnapshotReader reader;
  private final InvalidationOutbox outbox;
  private final CacheScanner scanner;

  public Reconciler(Database database, CacheScanner scanner) {
    this.recount = new RowRecounter(database);
    this.reader = new SnapshotReader(database);
    this.outbox = new InvalidationOutbox(database);
    this.scanner = scanner;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> figures() {
    return List.of("checked", "repaired");
  }

  @Override
  public Future<Step> step(Job job) {
    if (job.position().isEmpty()) {
      return checkRows(RowRecounter.Place.START);
    }
    List<String> words = WORDS.splitToList(job.position());
    return switch (words.get(0)) {
      case "rows" ->
          checkRows(new RowRecounter.Place(words.get(2), Integer.parseInt(words.get(1))));
      case "threads" -> checkThreads(Long.parseLong(words.get(1)));
      default -> checkCache(Integer.parseInt(words.get(1)), words.get(2));
    };
  }

  private Future<Step> checkRows(RowRecounter.Place place) {
    return recount
        .after(place)
        .map(
            page -> {
              RowRecounter.Place next = page.next();
              String position =
                  next == null ? "threads 0" : "rows " + next.counter() + " " + next.target();
              return step(position, page.checked(), page.repaired());
            });
  }

  private Future<Step> checkThreads(long after) {
    return recount
        .threadsAfter(after)
        .map(
            page ->
                step(
                    page.next() == null ? startOf(0) : "threads " + page.next(),
                    page.checked(),
                    page.repaired()));
  }

  private Future<Step> checkCache(int index, String cursor) {
    if (index >= scanner.partitions().size()) {
      return succeededFuture(step(null, 0, 0));
    }
    Partition partition = scanner.partitions().get(index);
    return scanner
        .scanClean(partition, cursor)
        .compose(
            walked -> compare(partition, walked),
            unreachable ->
                succeededFuture(new Step(startOf(index + 1), Map.of("unreachablePartitions", 1L))));
  }

  private Future<Step> compare(Partition partition, CacheScanner.Page<CleanTarget> walked) {
    List<CleanTarget> cached = walked.targets();
    String next =
        walked.cursor().equals(CacheScanner.START_CURSOR)
            ? startOf(partition.index() + 1)
            : "cache " + partition.index() + " " + walked.cursor();
    long counts = cached.stream().mapToLong(target -> target.counts().size()).sum();
    return reader
        .read(Lists.transform(cached, each -> TargetQuery.countsOf(each.target())))
        .compose(stored -> evictDiffering(partition, cached, stored))
        .map(evicted -> step(next, counts, evicted));
  }

  /**
   * A closed shard, or one that is only behind a decided count, is about to be told, and is no
   * repair.
   */
  private Future<Integer> evictDiffering(
      Partition partition, List<CleanTarget> cached, List<TargetSnapshot> stored) {
    var behind = new ArrayList<CleanTarget>();
    var wrong = new ArrayList<CleanTarget>();
    for (int i = 0; i < cached.size(); i++) {
      List<Count> shown = cached.get(i).counts();
      List<Count> right = requireNonNull(stored.get(i).counts());
      if (stored.get(i).movedTo() != null) {
        behind.add(cached.get(i));
      } else if (!Count.agree(shown, right)) {
        (revisions(shown) < revisions(right) ? behind : wrong).add(cached.get(i));
      }
    }
    return scanner.evict(partition, behind).compose(evicted -> evictUnmarked(partition, wrong));
  }

  /** A marker explains the difference, and its repair is the drain's. */
  private Future<Integer> evictUnmarked(Partition partition, List<CleanTarget> wrong) {
    return outbox
        .pendingAmong(partition.index(), Lists.transform(wrong, CleanTarget::target))
        .map(marked -> wrong.stream().filter(each -> !marked.contains(each.target().id())).toList())
        .compose(unmarked -> scanner.evict(partition, unmarked));
  }

  private static long revisions(List<Count> counts) {
    return counts.stream().mapToLong(Count::revision).sum();
  }

  private static String startOf(int partition) {
    return "cache " + partition + " " + CacheScanner.START_CURSOR;
  }

  private static Step step(@Nullable String next, long checked, long repaired) {
    Meters.RECONCILE_REPAIRS.increment((double) repaired);
    return new Step(next, Map.of("checked", checked, "repaired", repaired));
  }
}
