package io.tallygate.cache;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.model.Count;
import io.tallygate.model.Target;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.redis.Script;
import io.tallygate.redis.Topology;
import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks the cache over, for status, purging and reconciling. Confined to one context. */
public final class Survey {

  private static final Script SURVEY = Script.load("survey");
  private static final Script EVICT = Script.load("evict");

  /** The cursor at the start of a walk, and at its end. */
  public static final String EDGE = "0";

  private final List<Partition> partitions;
  private final @Nullable RedisClient redis;

  /** With no topology there are no partitions, and nothing to look at. */
  public Survey(@Nullable Topology topology) {
    this.partitions = topology == null ? List.of() : topology.partitions();
    this.redis = topology == null ? null : topology.newClient(List.of());
  }

  /** A cached target with nothing to store, whose counts should equal PostgreSQL's. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  public record Settled(Target target, List<Count> counts, byte[] head) {}

  /** One step of a walk. */
  public record Step(List<Settled> targets, String cursor) {}

  public List<Partition> partitions() {
    return partitions;
  }

  /** One for each partition, untrusted where Redis does not answer. It never fails. */
  public Future<List<Mark>> marks() {
    return marks(partitions);
  }

  public Future<List<Mark>> marks(List<Partition> some) {
    List<Future<Mark>> marks = some.stream().map(this::mark).toList();
    return Future.all(marks).map(all -> marks.stream().map(Future::result).toList());
  }

  /** Untrusted if Redis does not answer. */
  public Future<Mark> mark(Partition partition) {
    return run(partition, Mark.ask(partition)).map(Mark::of).otherwise(Mark.UNTRUSTED);
  }

  public Future<Step> walk(Partition partition, String cursor) {
    String prefix = Keys.targetPrefix(partition);
    return run(partition, SURVEY.with(Keys.of(partition), cursor, prefix))
        .map(
            reply ->
                new Step(
                    reply.stream().skip(1).map(Survey::settled).toList(), reply.get(0).toString()));
  }

  private static Settled settled(Response found) {
    byte[] head = found.get(1).toBytes();
    Target target = Keys.target(found.get(0).toString());
    return new Settled(target, new Head(head).counts(), head);
  }

  /** Drops those that are still as they were seen, and returns how many those are. */
  public Future<Integer> evict(Partition partition, List<Settled> wrong) {
    if (wrong.isEmpty()) {
      return succeededFuture(0);
    }
    List<String> keys = Keys.of(partition, Lists.transform(wrong, Settled::target));
    return run(partition, EVICT.with(keys, wrong.stream().map(Settled::head).toArray()))
        .map(Response::toInteger);
  }

  private Future<Response> run(Partition partition, Script.Call call) {
    return requireNonNull(redis).run(partition, call);
  }
}
