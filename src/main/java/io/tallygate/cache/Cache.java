package io.tallygate.cache;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.tallygate.settings.RedisSettings;
import io.tallygate.store.ChangeFormat;
import io.tallygate.support.Packing;
import io.vertx.core.Future;
import io.vertx.redis.client.Request;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.msgpack.core.MessageUnpacker;

/** One event loop's way into the cache. Its calls go through the nodes' breakers. */
public final class Cache {
  private static final Script APPLY = Script.load("apply");

  private final RedisClient redis;
  private final int maxBacklog;
  private final long ttlMillis;

  public Cache(Topology topology, RedisSettings settings) {
    this.redis = topology.newClient(List.of(APPLY, Mark.SCRIPT));
    this.maxBacklog = Math.max(1, settings.maxBacklog() / topology.partitions().size());
    this.ttlMillis = settings.cacheTtl().toMillis();
  }

  /**
   * What came of a batch.
   *
   * @param findings one for each visit; none if the mark is untrusted
   * @param accepted the number of changes in the entry {@code mark.last()}, if the batch made one
   * @param entry those changes, in {@link ChangeFormat}
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Applied(Mark mark, List<Finding> findings, int accepted, byte[] entry) {}

  /** Reads and writes targets in one script call. If it fails, it may have run, or may still. */
  public Future<Applied> apply(Partition partition, List<Visit> visits) {
    var packed = new ArrayList<PackedVisit>(visits.size());
    var changes = new ArrayList<Change>(visits.size());
    int values = 0;
    int printed = 0;
    for (Visit visit : visits) {
      var each = new PackedVisit(visit);
      packed.add(each);
      changes.addAll(visit.changes());
      values += each.values();
      printed += each.members();
    }
    var prints = ByteBuffer.allocate(Long.BYTES * printed);
    byte[] input = pack(packed, values, prints);
    byte[] encoded = ChangeFormat.encode(changes);

    List<String> keys = Keys.of(partition, Lists.transform(visits, Visit::target));
    return redis
        .run(
            partition,
            APPLY.with(keys, input, prints.array(), encoded, maxBacklog, ttlMillis, Micros.now()))
        .map(reply -> Packing.unpack(reply.toBytes(), in -> read(in, packed, changes, encoded)));
  }

  private static byte[] pack(List<PackedVisit> visits, int values, ByteBuffer prints) {
    return Packing.pack(
        out -> {
          out.packArrayHeader(values);
          for (PackedVisit visit : visits) {
            visit.write(out, prints);
          }
        });
  }

  private static Applied read(
      MessageUnpacker in, List<PackedVisit> visits, List<Change> changes, byte[] encoded)
      throws IOException {
    Mark mark = Mark.read(in);
    if (!mark.trusted()) {
      return new Applied(mark, List.of(), 0, encoded);
    }
    Verdicts verdicts = Verdicts.read(in);
    in.unpackArrayHeader();
    var findings = new ArrayList<Finding>(visits.size());
    int first = 0;
    for (PackedVisit visit : visits) {
      findings.add(visit.read(in, verdicts.of(first, visit.changes())));
      first += visit.changes();
    }
    List<Change> accepted = verdicts.accepted(changes);
    byte[] entry = accepted.size() == changes.size() ? encoded : ChangeFormat.encode(accepted);
    return new Applied(mark, findings, accepted.size(), entry);
  }

  /**
   * Fills in those of the glances that Redis can answer. The mark comes last, and vouches for them.
   */
  public Future<Mark> glance(Partition partition, List<Glance> glances) {
    String prefix = Keys.targetPrefix(partition);
    var reads = new ArrayList<Request>(glances.size() + 1);
    glances.forEach(glance -> reads.add(glance.ask(prefix)));
    return redis
        .read(partition, reads, Mark.ask(partition))
        .map(
            replies -> {
              Mark mark = replies.isEmpty() ? Mark.UNTRUSTED : Mark.of(replies.get(glances.size()));
              for (int i = 0; mark.trusted() && i < glances.size(); i++) {
                glances.get(i).read(replies.get(i), mark.epoch());
              }
              return mark;
            });
  }

  public Future<Mark> mark(Partition partition) {
    return redis.run(partition, Mark.ask(partition)).map(Mark::of);
  }
}
