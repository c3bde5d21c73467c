package io.tallygate.counters.cache;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.model.Target;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.msgpack.core.MessageUnpacker;

/** Runs the scripts that begin and finish the build of Bloom filters. Confined to one context. */
public final class BloomFilterClient {
  private static final LuaScript BEGIN = LuaScript.load("counters/cache/begin_filter");
  private static final LuaScript FINISH = LuaScript.load("counters/cache/finish_filter");
  private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(2);

  private final RedisClient redis;
  private final long ttlMillis;

  public BloomFilterClient(RedisTopology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of());
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /** A filter of 2^scale words that a target should get. */
  public record Plan(Target target, int scale) {}

  /**
   * One attempt to build some filters of a partition.
   *
   * @param name tells it from other attempts
   * @param begunAt the watermarks at its start
   */
  public record Build(Partition partition, int name, Watermarks begunAt, List<Plan> plans) {}

  /** The build leaves out the targets that need no such filter. */
  public Future<Build> begin(Partition partition, List<Plan> plans) {
    int nonZeroName = ThreadLocalRandom.current().nextInt() | 1;
    byte[] scales =
        MsgPack.pack(
            out -> {
              out.packArrayHeader(plans.size());
              for (Plan plan : plans) {
                out.packInt(plan.scale());
              }
            });
    MsgPack.Reader<Build> reader =
        in -> new Build(partition, nonZeroName, Watermarks.read(in), begun(plans, in));
    return run(partition, BEGIN, plans, scales, nonZeroName, BUILD_TIMEOUT.toMillis())
        .map(reply -> MsgPack.unpack(reply.toBytes(), reader));
  }

  private static List<Plan> begun(List<Plan> plans, MessageUnpacker in) throws IOException {
    var begun = new ArrayList<Plan>();
    for (Plan plan : plans) {
      if (in.unpackBoolean()) {
        begun.add(plan);
      }
    }
    return begun;
  }

  /**
   * Finishes some of a build's plans. Their filters must have been filled after PostgreSQL had
   * every change from before {@link #begin}.
   */
  public Future<?> finish(Build build, List<Plan> plans, List<BloomFilter> filled) {
    List<Object> arguments = Lists.newArrayList(build.name(), ttlMillis);
    filled.forEach(filter -> arguments.add(filter.bytes()));
    return run(build.partition(), FINISH, plans, arguments.toArray());
  }

  private Future<Response> run(
      Partition partition, LuaScript script, List<Plan> plans, Object... arguments) {
    List<String> keys = RedisKeys.of(partition, Lists.transform(plans, Plan::target));
    return redis.runBypassingBreaker(partition, script.with(keys, arguments));
  }
}
