package io.tallygate.counters.cache;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.cache.BloomFilterCache.Verdict;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageUnpacker;

/** Reads and writes cached targets for one event loop, through the nodes' circuit breakers. */
public final class CacheClient {
  /**
   * The most reads or writes in one call. Each brings up to two members, a member takes up to four
   * arguments of a Redis command, and Lua can pass fewer than 8,000 arguments.
   */
  public static final int MAX_BATCH = 800;

  private static final LuaScript APPLY = LuaScript.load("counters/cache/apply");
  private static final LuaScript READ_FILTER = LuaScript.load("counters/cache/read_filter");

  private final RedisTopology topology;
  private final RedisClient redis;
  private final int maxBacklog;
  private final long ttlMillis;

  public CacheClient(RedisTopology topology, RedisSettings settings) {
    this.topology = topology;
    this.redis = topology.newClient(List.of(APPLY));
    this.maxBacklog = settings.maxBacklog();
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /**
   * The reply of {@code apply.lua}.
   *
   * @param results one for each target, or none if the watermarks are invalid
   * @param accepted how many changes were accepted into the stream entry {@code watermarks.last()}
   * @param entry those changes, encoded by {@link ChangeCodec}
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Reply(
      Watermarks watermarks, List<CacheHitOrMiss> results, int accepted, byte[] entry) {}

  /** While this is false, a call fails without being sent. */
  public boolean isUp(Partition partition) {
    return topology.isUp(partition);
  }

  /** Runs a batch as one script call. After a failure, the script may have run, or run later. */
  public Future<Reply> apply(Partition partition, List<TargetOps> batch) {
    var codecs = new ArrayList<TargetOpsCodec>(batch.size());
    var changes = new ArrayList<Change>(batch.size());
    int values = 0;
    int members = 0;
    for (TargetOps ops : batch) {
      var each = new TargetOpsCodec(ops);
      codecs.add(each);
      changes.addAll(ops.changes());
      values += each.values();
      members += each.members();
    }
    var hashes = ByteBuffer.allocate(Long.BYTES * members);
    byte[] input = pack(codecs, values, hashes);
    byte[] encoded = ChangeCodec.encode(changes);

    List<String> keys = RedisKeys.of(partition, Lists.transform(batch, TargetOps::target));
    int share = Math.max(1, maxBacklog / partition.count());
    var call = APPLY.with(keys, input, hashes.array(), encoded, share, ttlMillis, Micros.now());
    return redis
        .run(partition, call)
        .map(reply -> MsgPack.unpack(reply.toBytes(), in -> read(in, codecs, changes, encoded)));
  }

  private static byte[] pack(List<TargetOpsCodec> codecs, int values, ByteBuffer hashes) {
    return MsgPack.pack(
        out -> {
          out.packArrayHeader(values);
          for (TargetOpsCodec codec : codecs) {
            codec.write(out, hashes);
          }
        });
  }

  private static Reply read(
      MessageUnpacker in, List<TargetOpsCodec> codecs, List<Change> changes, byte[] encoded)
      throws IOException {
    Watermarks watermarks = Watermarks.read(in);
    if (!watermarks.isValid()) {
      return new Reply(watermarks, List.of(), 0, encoded);
    }
    LuaStatusCodes statuses = LuaStatusCodes.read(in);
    in.unpackArrayHeader();
    var results = new ArrayList<CacheHitOrMiss>(codecs.size());
    for (TargetOpsCodec codec : codecs) {
      results.add(codec.read(in, statuses.next(codec.changes())));
    }
    List<Change> accepted = statuses.accepted(changes);
    byte[] entry = accepted.size() == changes.size() ? encoded : ChangeCodec.encode(accepted);
    return new Reply(watermarks, results, accepted.size(), entry);
  }

  /** Answers the probes from blocks that it reads now, and keeps copies of those. */
  public Future<List<Verdict>> readFilters(
      Partition partition, List<BloomFilterProbe> probes, BloomFilterCache copies) {
    var byBlock = new Groups<>(probes, BloomFilterProbe::block);
    List<BloomFilterProbe> wanted = byBlock.map((block, same) -> same.get(0));
    List<String> keys = RedisKeys.of(partition, Lists.transform(wanted, BloomFilterProbe::target));
    return redis
        .run(partition, READ_FILTER.with(keys, (Object) packBlocks(wanted)))
        .map(
            reply -> {
              var blocks = new ArrayList<int @Nullable []>();
              for (int i = 0; i < wanted.size(); i++) {
                Response block = reply.get(i);
                blocks.add(block == null ? null : copies.put(wanted.get(i), block.toBytes()));
              }
              return byBlock.distribute(blocks, BloomFilterCache::test);
            });
  }

  private static byte[] packBlocks(List<BloomFilterProbe> probes) {
    return MsgPack.pack(
        out -> {
          out.packArrayHeader(probes.size());
          for (BloomFilterProbe probe : probes) {
            out.packArrayHeader(4).packLong(probe.lease()).packInt(probe.scale());
            out.packInt(probe.firstByteOfBlock()).packInt(probe.lastByteOfBlock());
          }
        });
  }

  public Future<Watermarks> watermarks(Partition partition) {
    return redis.run(partition, Watermarks.call(partition)).map(Watermarks::of);
  }
}
