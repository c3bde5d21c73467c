package io.tallygate.counters.cache;

import com.google.common.collect.Lists;
import io.tallygate.config.RedisSettings;
import io.tallygate.counters.store.ChangeCodec;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.platform.MsgPack;
import io.tallygate.platform.redis.LuaScript;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.tallygate.platform.redis.RedisTopology;
import io.vertx.core.Future;
import io.vertx.redis.client.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessageUnpacker;

/** One event loop's way into the cache. Its calls go through the nodes' breakers. */
public final class CacheClient {
  /**
   * The most reads or writes in one call. Each brings up to two members, a member takes up to four
   * arguments of a Redis command, and Lua can pass fewer than 8,000 arguments.
   */
  public static final int MAX_BATCH = 800;

  private static final LuaScript APPLY = LuaScript.load("counters/cache/apply");

  private final RedisClient redis;
  private final int maxBacklog;
  private final long ttlMillis;

  public CacheClient(RedisTopology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of(APPLY, Watermarks.SCRIPT));
    this.maxBacklog = Math.max(1, settings.maxBacklog() / topology.partitions().size());
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /**
   * What came of a batch.
   *
   * @param results one for each visit; none if the mark is untrusted
   * @param accepted the number of changes in the entry {@code mark.last()}, if the batch made one
   * @param entry those changes, in {@link ChangeCodec}
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Reply(
      Watermarks watermarks, List<CacheResult> results, int accepted, byte[] entry) {}

  /** Reads and writes targets in one script call. If it fails, it may have run, or may still. */
  public Future<Reply> apply(Partition partition, List<TargetOps> batch) {
    var packed = new ArrayList<TargetOpsCodec>(batch.size());
    var changes = new ArrayList<Change>(batch.size());
    int values = 0;
    int printed = 0;
    for (TargetOps ops : batch) {
      var each = new TargetOpsCodec(ops);
      packed.add(each);
      changes.addAll(ops.changes());
      values += each.values();
      printed += each.members();
    }
    var prints = ByteBuffer.allocate(Long.BYTES * printed);
    byte[] input = pack(packed, values, prints);
    byte[] encoded = ChangeCodec.encode(changes);

    List<String> keys = RedisKeys.of(partition, Lists.transform(batch, TargetOps::target));
    return redis
        .run(
            partition,
            APPLY.with(keys, input, prints.array(), encoded, maxBacklog, ttlMillis, Micros.now()))
        .map(reply -> MsgPack.unpack(reply.toBytes(), in -> read(in, packed, changes, encoded)));
  }

  private static byte[] pack(List<TargetOpsCodec> visits, int values, ByteBuffer prints) {
    return MsgPack.pack(
        out -> {
          out.packArrayHeader(values);
          for (TargetOpsCodec visit : visits) {
            visit.write(out, prints);
          }
        });
  }

  private static Reply read(
      MessageUnpacker in, List<TargetOpsCodec> visits, List<Change> changes, byte[] encoded)
      throws IOException {
    Watermarks watermarks = Watermarks.read(in);
    if (!watermarks.isValid()) {
      return new Reply(watermarks, List.of(), 0, encoded);
    }
    WriteStatusCodes verdicts = WriteStatusCodes.read(in);
    in.unpackArrayHeader();
    var results = new ArrayList<CacheResult>(visits.size());
    int first = 0;
    for (TargetOpsCodec visit : visits) {
      results.add(visit.read(in, verdicts.of(first, visit.changes())));
      first += visit.changes();
    }
    List<Change> accepted = verdicts.accepted(changes);
    byte[] entry = accepted.size() == changes.size() ? encoded : ChangeCodec.encode(accepted);
    return new Reply(watermarks, results, accepted.size(), entry);
  }

  /**
   * Fills in those of the glances that Redis can answer. The mark comes last, and vouches for them.
   */
  public Future<Watermarks> readHashes(Partition partition, List<HashRead> hashReads) {
    String prefix = RedisKeys.targetPrefix(partition);
    var reads = new ArrayList<Request>(hashReads.size() + 1);
    hashReads.forEach(read -> reads.add(read.ask(prefix)));
    return redis
        .read(partition, reads, Watermarks.ask(partition))
        .map(
            replies -> {
              Watermarks watermarks =
                  replies.isEmpty()
                      ? Watermarks.INVALID
                      : Watermarks.of(replies.get(hashReads.size()));
              for (int i = 0; watermarks.isValid() && i < hashReads.size(); i++) {
                hashReads.get(i).read(replies.get(i), watermarks.epoch());
              }
              return watermarks;
            });
  }

  public Future<Watermarks> watermarks(Partition partition) {
    return redis.run(partition, Watermarks.ask(partition)).map(Watermarks::of);
  }
}
