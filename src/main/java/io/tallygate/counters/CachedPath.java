package io.tallygate.counters;

import io.tallygate.counters.Answers.Certainty;
import io.tallygate.counters.bloom.BloomFilterBuilder;
import io.tallygate.counters.cache.CacheClient;
import io.tallygate.counters.cache.CacheFill;
import io.tallygate.counters.cache.CacheResult;
import io.tallygate.counters.cache.TargetOps;
import io.tallygate.counters.drain.DrainVerticle;
import io.tallygate.counters.store.Ledger;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Problem;
import io.tallygate.model.TargetQuery.Scope;
import io.tallygate.model.TargetState;
import io.tallygate.model.WriteResult;
import io.tallygate.model.WriteStatus;
import io.tallygate.platform.async.Batcher;
import io.tallygate.platform.async.Deadline;
import io.tallygate.platform.metrics.Meters;
import io.tallygate.platform.redis.Partition;
import io.tallygate.platform.redis.RedisClient;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * The fast path, for one event loop and one partition: what has gathered goes to Redis as one
 * script call. If that fails, the same changes go to PostgreSQL. Both may then apply them, which is
 * harmless.
 */
final class CachedPath {
  private static final Batcher.Limits LIMITS = new Batcher.Limits(Errand.MAX_SIZE, 20_000);
  private static final Duration WAIT_FOR_ROOM = Duration.ofMillis(50);

  private final Partition partition;
  private final Shared shared;
  private final ReplayBuffer kept;
  private final Batcher<Errand> batcher;
  private final Glances glances;

  /**
   * What the partitions of one event loop have in common.
   *
   * @param rescues lets one rescue run at a time, so that they leave connections to callers
   */
  record Shared(
      Context context,
      CacheClient cache,
      DrainVerticle drain,
      BloomFilterBuilder sieves,
      Ledger ledger,
      Lookups lookups,
      DirectPath direct,
      Stamper stamper,
      ReplayBufferBudget custody,
      Semaphore rescues) {}

  CachedPath(Partition partition, Shared shared) {
    this.partition = partition;
    this.shared = shared;
    this.kept = new ReplayBuffer(partition, shared);
    this.batcher = new Batcher<>(shared.context(), LIMITS, Errand::size, this::send);
    this.glances =
        new Glances(
            shared.context(), partition, shared.cache(), shared.drain().freshness(), this::submit);
  }

  void submit(Ticket ticket) {
    if (ticket.change() == null) {
      glances.submit(ticket);
    } else {
      submit(Errand.of(ticket));
    }
  }

  void submit(Errand errand) {
    if (shared.custody().isFull() && errand.writes()) {
      waitForRoom(errand);
    } else if (!batcher.offer(errand)) {
      errand.refuse(Problem.OVERLOADED);
    }
  }

  ReplayBuffer kept() {
    return kept;
  }

  private Future<?> send(List<Errand> batch) {
    List<Errand> errands = Errand.merge(Errand.refuseOverdue(batch));
    var ops = new ArrayList<TargetOps>(errands.size());
    int size = 0;
    for (Errand errand : errands) {
      ops.add(new TargetOps(errand.target(), errand.users(), errand.changes(), errand.evidence()));
      size += errand.size();
    }
    Meters.CACHE_BATCHES.record(size);
    return shared
        .cache()
        .apply(partition, ops)
        .onSuccess(applied -> conclude(errands, applied))
        .onFailure(failure -> fallBack(errands, failure))
        .otherwiseEmpty();
  }

  private void fallBack(List<Errand> errands, Throwable failure) {
    if (RedisClient.isScriptError(failure)) {
      shared.drain().fence(partition, failure);
    }
    kept.lostSight();
    errands.forEach(shared.direct()::submit);
  }

  private void conclude(List<Errand> errands, CacheClient.Reply applied) {
    kept.saw(applied.watermarks());
    if (!applied.watermarks().isValid()) {
      shared.drain().wake(partition);
      errands.forEach(shared.direct()::submit);
      return;
    }
    if (applied.accepted() > 0) {
      kept.keep(applied);
    }
    Certainty certainty =
        Certainty.of(shared.drain().freshness().isFresh(partition, applied.watermarks()));
    for (int i = 0; i < errands.size(); i++) {
      CacheResult result = applied.results().get(i);
      if (result instanceof CacheResult.Hit hit) {
        answer(errands.get(i), hit, certainty);
      } else if (result instanceof CacheResult.Miss miss) {
        lookUp(errands.get(i), miss);
      }
    }
  }

  private void lookUp(Errand errand, CacheResult.Miss miss) {
    if (miss.scope() == Scope.NAMED_MEMBERS) {
      shared.sieves().noteLookups(errand.target(), errand.size());
    }
    shared.lookups().fetch(errand, miss);
  }

  private void answer(Errand errand, CacheResult.Hit found, Certainty ofCache) {
    Iterator<WriteStatus> statuses = found.statuses().iterator();
    var heldBack = new ArrayList<Ticket>();
    for (Ticket ticket : errand.tickets()) {
      Change change = ticket.change();
      if (change == null) {
        ticket.answer(show(ticket, WriteStatus.UNCHANGED, found, ofCache));
      } else if (statuses.hasNext()) {
        answerWrite(ticket, change, statuses.next(), found, ofCache);
      } else {
        heldBack.add(ticket);
      }
    }
    if (!heldBack.isEmpty()) {
      waitForRoom(new Errand(errand.target(), heldBack, CacheFill.NONE));
    }
  }

  private void answerWrite(
      Ticket ticket, Change change, WriteStatus status, CacheResult.Hit found, Certainty ofCache) {
    TargetState state = found.before();
    var result =
        WriteResult.of(
            status, change instanceof Change.ReactionChange tap ? state.reactionMetBy(tap) : null);
    state.apply(change, result);
    if (shared.stamper().overtake(ticket, result)) {
      submit(Errand.of(ticket));
    } else if (ticket.isDurable() && status.accepted()) {
      kept.answerOnceStored(ticket, show(ticket, status, found, ofCache));
    } else {
      ticket.answer(show(ticket, status, found, ofCache));
    }
  }

  private static Answer show(
      Ticket ticket, WriteStatus status, CacheResult.Hit found, Certainty ofCache) {
    Certainty certainty = ofCache;
    if (found.degraded()) {
      String user = ticket.request().user();
      boolean inDoubt = user != null && found.unknownUsers().contains(user);
      certainty = inDoubt ? Certainty.USER_UNKNOWN : Certainty.DEGRADED;
    }
    return Answers.to(ticket.request(), status, found.before(), certainty);
  }

  /** A drain that is merely slower than the callers slows them down, before it turns them away. */
  private void waitForRoom(Errand errand) {
    if (errand.isOverdue() || !shared.ledger().database().isUp()) {
      errand.refuse(Answers.BACKLOG_FULL);
    } else {
      Deadline.after(shared.context().owner(), WAIT_FOR_ROOM).onSuccess(waited -> submit(errand));
    }
  }
}
