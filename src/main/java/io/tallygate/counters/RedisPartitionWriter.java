package io.tallygate.counters;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.cache.CacheHitOrMiss;
import io.tallygate.counters.cache.TargetOps;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.counters.replay.ReplayBuffer;
import io.tallygate.model.ChangeResult;
import io.tallygate.model.ShardLayout;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Groups;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Sends one event loop's writes to one Redis partition, as one call of {@code apply.lua} for each
 * batch. It keeps what Redis accepted in the replay buffer before anyone is answered.
 */
public final class RedisPartitionWriter {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(CacheClient.MAX_BATCH, 20_000);

  /** A call's fixed cost is that of about ten writes, so a busy event loop waits for more. */
  private static final Duration MAX_LINGER = Duration.ofMillis(2);

  private final Partition partition;
  private final CacheClient cache;
  private final DrainVerticle drain;
  private final ReplayBuffer replayBuffer;
  private final ChangeFactory changes;
  private final Batcher<Attempt, CacheWriteOutcome> batcher;

  private record Attempt(ScriptCallMergeKey key, ShardWrites writes) {}

  public RedisPartitionWriter(
      Context context,
      Partition partition,
      CacheClient cache,
      DrainVerticle drain,
      ReplayBuffer replayBuffer,
      ChangeFactory changes) {
    this.partition = partition;
    this.cache = cache;
    this.drain = drain;
    this.replayBuffer = replayBuffer;
    this.changes = changes;
    this.batcher =
        new Batcher<>(context, LIMITS, attempt -> attempt.writes().size(), this::send)
            .lingeringUpTo(MAX_LINGER);
  }

  /** Stores what the replay buffer holds, without waiting for the drain any longer. */
  public void replayAll() {
    replayBuffer.replayAll();
  }

  /** Called once the partition has been replaced. Writes that are still under way fall back. */
  public void close() {
    replayBuffer.close();
  }

  Future<CacheWriteOutcome> apply(ShardWrites writes, CacheFill fill) {
    ShardLayout movedTo = fill.movedTo();
    if (movedTo != null) {
      return succeededFuture(new CacheWriteOutcome.Moved(movedTo));
    }
    if (replayBuffer.isFull()) {
      return succeededFuture(new CacheWriteOutcome.BacklogFull());
    }
    return batcher.submit(
        new Attempt(new ScriptCallMergeKey(writes.target(), fill), writes), writes.receivedNanos());
  }

  private Future<List<CacheWriteOutcome>> send(List<Attempt> batch) {
    var byTarget = new Groups<>(batch, Attempt::key);
    List<TargetOps> ops = byTarget.map(RedisPartitionWriter::merge);
    int size = 0;
    for (Attempt attempt : batch) {
      size += attempt.writes().size();
    }
    Meters.CACHE_BATCHES.record(size);
    boolean isSent = cache.isUp(partition);
    return cache
        .apply(partition, ops)
        .transform(
            call -> {
              boolean ran = call.succeeded() && call.result().watermarks().isValid();
              if (ran && !replayBuffer.isClosed()) {
                return succeededFuture(outcomes(byTarget, call.result()));
              }
              if (call.failed()) {
                drain.fenceIfScriptError(partition, call.cause());
              } else {
                drain.wake(partition); // It opens a new epoch.
              }
              replayBuffer.replayAll();
              return succeededFuture(
                  Collections.nCopies(
                      batch.size(),
                      new CacheWriteOutcome.RedisFault(ran || (isSent && call.failed()))));
            });
  }

  private static TargetOps merge(ScriptCallMergeKey key, List<Attempt> attempts) {
    List<ShardWrites> writes = Lists.transform(attempts, Attempt::writes);
    return new TargetOps(
        key.target(),
        ShardWrites.usersOf(writes),
        ShardWrites.changesOf(writes),
        ShardWrites.actorsOf(writes),
        key.fill());
  }

  private List<CacheWriteOutcome> outcomes(
      Groups<ScriptCallMergeKey, Attempt> byTarget, CacheClient.Reply reply) {
    replayBuffer.retain(reply);
    boolean fresh = drain.freshness().isFresh(partition, reply.watermarks());
    return byTarget.distribute(
        reply.results(), (attempt, result) -> outcome(attempt.writes(), result, fresh));
  }

  private CacheWriteOutcome outcome(ShardWrites writes, CacheHitOrMiss cached, boolean fresh) {
    if (!(cached instanceof CacheHitOrMiss.Hit hit)) {
      return new CacheWriteOutcome.Miss((CacheHitOrMiss.Miss) cached);
    }
    if (hit.statuses().isEmpty()) {
      return new CacheWriteOutcome.BacklogFull();
    }
    var results = new ArrayList<ChangeResult>(writes.size());
    var answers = new ArrayList<Future<ShardResult>>(writes.size());
    for (PendingWrite write : writes.writes()) {
      ChangeResult result = hit.advance(write.change(), write.request().actor());
      var factory = TargetViewFactory.of(fresh, hit, write.request().user());
      var answer = ShardResult.of(factory.answer(write.request(), result.status(), hit.state()));
      results.add(result);
      answers.add(
          write.request().durable() && result.status().accepted()
              ? replayBuffer
                  .awaitStored(write.change())
                  .map(answer)
                  .otherwise(ShardResult::ofProblem)
              : succeededFuture(answer));
    }
    return CacheWriteOutcome.applied(answers, changes.retriesOf(writes, results));
  }
}
