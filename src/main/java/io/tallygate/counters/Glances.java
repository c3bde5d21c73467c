package io.tallygate.counters;

import io.tallygate.counters.Answers.Certainty;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.HashRead;
import io.tallygate.counters.drain.CacheFreshness;
import io.tallygate.model.Problem;
import io.tallygate.model.TargetState;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads, for one event loop and one partition. Those that have gathered go to Redis together, as a
 * plain command for each target. What that cannot answer takes the script, as writes do.
 */
final class Glances {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(Errand.MAX_SIZE, 50_000);

  private final Partition partition;
  private final CacheClient cache;
  private final CacheFreshness freshness;
  private final Consumer<Errand> script;
  private final Batcher<Ticket> batcher;

  Glances(
      Context context,
      Partition partition,
      CacheClient cache,
      CacheFreshness freshness,
      Consumer<Errand> script) {
    this.partition = partition;
    this.cache = cache;
    this.freshness = freshness;
    this.script = script;
    this.batcher = new Batcher<>(context, LIMITS, ticket -> 1, this::send);
  }

  void submit(Ticket read) {
    if (!batcher.offer(read)) {
      read.answer(Problem.OVERLOADED);
    }
  }

  private Future<?> send(List<Ticket> reads) {
    Meters.CACHE_BATCHES.record(reads.size());
    List<Errand> errands = Errand.group(reads);
    var hashReads = new ArrayList<HashRead>(errands.size());
    errands.forEach(errand -> hashReads.add(new HashRead(errand.target(), errand.users())));
    return cache
        .readHashes(partition, hashReads)
        .onComplete(
            watermarks -> {
              Certainty certainty =
                  Certainty.of(
                      watermarks.succeeded() && freshness.isFresh(partition, watermarks.result()));
              for (int i = 0; i < errands.size(); i++) {
                answer(errands.get(i), hashReads.get(i).found(), certainty);
              }
            })
        .otherwiseEmpty();
  }

  private void answer(Errand errand, @Nullable TargetState state, Certainty certainty) {
    if (state == null) {
      script.accept(errand);
      return;
    }
    for (Ticket ticket : errand.tickets()) {
      ticket.answer(Answers.to(ticket.request(), WriteStatus.UNCHANGED, state, certainty));
    }
  }
}
