package io.tallygate.counting;

import io.tallygate.cache.Cache;
import io.tallygate.cache.Evidence;
import io.tallygate.cache.Finding;
import io.tallygate.cache.Visit;
import io.tallygate.counting.Answers.Certainty;
import io.tallygate.drain.DrainVerticle;
import io.tallygate.metrics.Meters;
import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Outcome;
import io.tallygate.model.Problem;
import io.tallygate.model.Question.Scope;
import io.tallygate.model.TargetState;
import io.tallygate.model.Verdict;
import io.tallygate.redis.Partition;
import io.tallygate.redis.RedisClient;
import io.tallygate.sieve.SieveVerticle;
import io.tallygate.store.Ledger;
import io.tallygate.support.Batcher;
import io.tallygate.support.Deadline;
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
  private final KeptBatches kept;
  private final Batcher<Errand> batcher;
  private final Glances glances;

  /**
   * What the partitions of one event loop have in common.
   *
   * @param rescues lets one rescue run at a time, so that they leave connections to callers
   */
  record Shared(
      Context context,
      Cache cache,
      DrainVerticle drain,
      SieveVerticle sieves,
      Ledger ledger,
      Lookups lookups,
      DirectPath direct,
      Stamper stamper,
      Custody custody,
      Semaphore rescues) {}

  CachedPath(Partition partition, Shared shared) {
    this.partition = partition;
    this.shared = shared;
    this.kept = new KeptBatches(partition, shared);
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

  KeptBatches kept() {
    return kept;
  }

  private Future<?> send(List<Errand> batch) {
    List<Errand> errands = Errand.merge(Errand.refuseOverdue(batch));
    var visits = new ArrayList<Visit>(errands.size());
    int size = 0;
    for (Errand errand : errands) {
      visits.add(new Visit(errand.target(), errand.users(), errand.changes(), errand.evidence()));
      size += errand.size();
    }
    Meters.CACHE_BATCHES.record(size);
    return shared
        .cache()
        .apply(partition, visits)
        .onSuccess(applied -> conclude(errands, applied))
        .onFailure(failure -> fallBack(errands, failure))
        .otherwiseEmpty();
  }

  private void fallBack(List<Errand> errands, Throwable failure) {
    if (RedisClient.isScriptError(failure)) {
      shared.drain().distrust(partition, failure);
    }
    kept.lostSight();
    errands.forEach(shared.direct()::submit);
  }

  private void conclude(List<Errand> errands, Cache.Applied applied) {
    kept.saw(applied.mark());
    if (!applied.mark().trusted()) {
      shared.drain().wake(partition);
      errands.forEach(shared.direct()::submit);
      return;
    }
    if (applied.accepted() > 0) {
      kept.keep(applied);
    }
    Certainty certainty =
        Certainty.of(shared.drain().freshness().isFresh(partition, applied.mark()));
    for (int i = 0; i < errands.size(); i++) {
      Finding finding = applied.findings().get(i);
      if (finding instanceof Finding.Answered answered) {
        answer(errands.get(i), answered, certainty);
      } else if (finding instanceof Finding.Missing missing) {
        lookUp(errands.get(i), missing);
      }
    }
  }

  private void lookUp(Errand errand, Finding.Missing missing) {
    if (missing.scope() == Scope.NAMED_MEMBERS) {
      shared.sieves().noteLookups(errand.target(), errand.size());
    }
    shared.lookups().fetch(errand, missing);
  }

  private void answer(Errand errand, Finding.Answered found, Certainty ofCache) {
    Iterator<Verdict> verdicts = found.verdicts().iterator();
    var heldBack = new ArrayList<Ticket>();
    for (Ticket ticket : errand.tickets()) {
      Change change = ticket.change();
      if (change == null) {
        ticket.answer(show(ticket, Verdict.UNCHANGED, found, ofCache));
      } else if (verdicts.hasNext()) {
        answerWrite(ticket, change, verdicts.next(), found, ofCache);
      } else {
        heldBack.add(ticket);
      }
    }
    if (!heldBack.isEmpty()) {
      waitForRoom(new Errand(errand.target(), heldBack, Evidence.NONE));
    }
  }

  private void answerWrite(
      Ticket ticket, Change change, Verdict verdict, Finding.Answered found, Certainty ofCache) {
    TargetState state = found.before();
    var outcome =
        Outcome.of(verdict, change instanceof Change.Tap tap ? state.standing(tap) : null);
    state.replay(change, outcome);
    if (shared.stamper().overtake(ticket, outcome)) {
      submit(Errand.of(ticket));
    } else if (ticket.isDurable() && verdict.accepted()) {
      kept.answerOnceStored(ticket, show(ticket, verdict, found, ofCache));
    } else {
      ticket.answer(show(ticket, verdict, found, ofCache));
    }
  }

  private static Answer show(
      Ticket ticket, Verdict verdict, Finding.Answered found, Certainty ofCache) {
    Certainty certainty = ofCache;
    if (found.degraded()) {
      String user = ticket.request().user();
      boolean inDoubt = user != null && found.usersInDoubt().contains(user);
      certainty = inDoubt ? Certainty.USER_UNKNOWN : Certainty.DEGRADED;
    }
    return Answers.to(ticket.request(), verdict, found.before(), certainty);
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
