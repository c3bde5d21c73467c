package io.tallygate.bench;

import com.google.common.collect.Lists;
import io.vertx.core.json.JsonObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.stream.Stream;

/** Measures one hot post on a cluster of three nodes, unsplit and split into shards. */
final class ShardsCase {
  private static final int NODES = 3;
  private static final String CONFIG = MeasuredGateway.CONFIG + "sharding: { writesPerShard: 0 }";

  private ShardsCase() {}

  static void measure(CaseRunner runner) {
    try (var tallygate =
        MeasuredGateway.start(runner, Workload.HOT, CONFIG, RedisNodes.cluster(NODES))) {
      var layouts = Stream.of(1, 3, 12).map(shards -> split(shards, runner, tallygate)).toList();
      runner.warmUp(layouts.get(0), layouts.get(1));
      var runs = runner.alternate(layouts);
      for (int i = 0; i < layouts.size(); i++) {
        var sorted =
            runs.get(i).stream()
                .sorted(Comparator.comparingDouble(ShardsCase::busiestNode))
                .toList();
        var median = sorted.get(sorted.size() / 2);
        var cpu = median.cpuMicrosPerRequest();
        runner.note(
            "%-11s %,.0f/s; CPU microseconds/like: busiest node %s, nodes %.2f %.2f %.2f, gateway %.1f, Postgres %.1f",
            layouts.get(i).name(),
            median.rate(),
            Report.spread(sorted, ShardsCase::busiestNode),
            cpu.get(1),
            cpu.get(2),
            cpu.get(3),
            cpu.get(0),
            cpu.get(NODES + 1));
        layouts.get(i).checkFailures(sorted);
      }
    }
  }

  /** Each layout has a post of its own. */
  private static Contender split(int shards, CaseRunner runner, MeasuredGateway tallygate) {
    var id = "in-" + shards;
    var reply =
        tallygate
            .client()
            .admin("PUT", "/admin/targets/post/" + id + "/shards", JsonObject.of("shards", shards));
    if (reply.status() != 200) {
      throw new BenchException("The post was not split: " + reply.text());
    }
    LoadGenerator generator =
        (url, lines, targets, length) ->
            runner
                .wrk()
                .send(url, Lists.transform(lines, l -> l.replace("{target}", id)), targets, length);
    return new Contender("Shards: " + shards, length -> tallygate.run(length, generator));
  }

  private static double busiestNode(TimedRun run) {
    return Collections.max(run.cpuMicrosPerRequest().subList(1, NODES + 1));
  }
}
