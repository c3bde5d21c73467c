package io.tallygate.cache;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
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
    List<PackedVisit> packed = visits.stream().map(PackedVisit::new).toList();
    var changes = new ArrayList<Change>();
    visits.forEach(visit -> changes.addAll(visit.changes()));
    byte[] encoded = ChangeFormat.encode(changes);
    List<String> keys = Keys.of(partition, Lists.transform(visits, Visit::target));
    return redis
        .run(partition, APPLY.with(keys, pack(packed), encoded, maxBacklog, ttlMillis))
        .map(reply -> Packing.unpack(reply.toBytes(), in -> read(in, packed, changes, encoded)));
  }

  private static byte[] pack(List<PackedVisit> visits) {
    return Packing.pack(
        out -> {
          out.packArrayHeader(visits.size());
          for (PackedVisit visit : visits) {
            visit.write(out);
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
    var findings = new ArrayList<Finding>(in.unpackArrayHeader() / 2);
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
  public Future<?> glance(Partition partition, List<Glance> glances) {
    String prefix = Keys.targetPrefix(partition);
    var reads = new ArrayList<Request>(glances.size() + 1);
    glances.forEach(glance -> reads.add(glance.ask(prefix)));
    return redis
        .read(partition, reads, Mark.ask(partition))
        .onSuccess(
            replies -> {
              Mark mark = replies.isEmpty() ? Mark.UNTRUSTED : Mark.of(replies.get(glances.size()));
              for (int i = 0; mark.trusted() && i < glances.size(); i++) {
                glances.get(i).read(replies.get(i), mark.epoch());
              }
            });
  }

  public Future<Mark> mark(Partition partition) {
    return redis.run(partition, Mark.ask(partition)).map(Mark::of);
  }
}
