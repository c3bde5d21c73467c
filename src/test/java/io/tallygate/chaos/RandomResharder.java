package io.tallygate.chaos;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps changing the number of shards of a workload's hottest targets at random, until it is
 * closed.
 */
final class RandomResharder implements AutoCloseable {
  private static final List<Integer> SHARD_COUNTS = List.of(1, 1, 2, 3, 5, 12);

  private final AtomicInteger changes = new AtomicInteger();
  private final CompletableFuture<?> work;
  private volatile boolean running = true;

  RandomResharder(Workload workload, List<Client> gateways, Duration pause, long seed) {
    var random = new Random(seed);
    work =
        CompletableFuture.runAsync(
            () -> {
              while (running) {
                String target =
                    random.nextInt(3) > 0 ? workload.largeTarget() : workload.recentTarget(random);
                Reply reply =
                    setShards(
                        gateways.get(random.nextInt(gateways.size())),
                        target,
                        SHARD_COUNTS.get(random.nextInt(SHARD_COUNTS.size())));
                changes.addAndGet(reply.status() == 200 ? 1 : 0);
                Uninterruptibles.sleepUninterruptibly(pause);
              }
            },
            BackgroundTraffic::inBackground);
  }

  static Reply setShards(Client gateway, String target, int shards) {
    return gateway.admin("PUT", path(target), JsonObject.of("shards", shards));
  }

  static int shardsOf(Client gateway, String target) {
    return gateway.admin("GET", path(target)).body().getInteger("shards");
  }

  private static String path(String target) {
    return "/admin/targets/post/" + target + "/shards";
  }

  /** Returns how many changes a gateway has confirmed. */
  int changes() {
    return changes.get();
  }

  @Override
  public void close() {
    running = false;
    work.orTimeout(1, TimeUnit.MINUTES).join();
  }
}
