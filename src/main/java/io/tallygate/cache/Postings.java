package io.tallygate.cache;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.tallygate.support.Packing;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows the cache counts that PostgreSQL has decided. Confined to one context. */
public final class Postings {
  private static final Script POST = Script.load("post");

  private final @Nullable RedisClient redis;

  /** With no topology there is no cache to tell. */
  public Postings(@Nullable Topology topology) {
    this.redis = topology == null ? null : topology.newClient(List.of());
  }

  /** Never fails: where Redis is away, the repair markers of these targets do the same later. */
  public Future<?> post(Map<Target, List<Count>> counts) {
    if (redis == null) {
      return succeededFuture();
    }
    List<Partition> partitions = redis.partitions();
    var posted = new ArrayList<Future<?>>();
    counts.keySet().stream()
        .collect(Collectors.groupingBy(target -> target.placeAmong(partitions)))
        .forEach((partition, targets) -> posted.add(post(partition, targets, counts)));
    return Future.join(posted).otherwiseEmpty();
  }

  private Future<?> post(
      Partition partition, List<Target> targets, Map<Target, List<Count>> counts) {
    byte[] packed =
        Packing.pack(
            out -> {
              out.packArrayHeader(targets.size());
              for (Target target : targets) {
                Head.writeCounts(out, requireNonNull(counts.get(target)));
              }
            });
    return requireNonNull(redis).run(partition, POST.with(Keys.of(partition, targets), packed));
  }
}
