package io.tallygate.exact;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Lists;
import io.tallygate.counting.Counting;
import io.tallygate.decided.Gatherer;
import io.tallygate.decided.GroupCommit;
import io.tallygate.http.Refusal;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.Shown;
import io.tallygate.model.TargetType;
import io.vertx.core.Future;

/**
 * Takes orders to PostgreSQL: those that will probably write under their count's lock, and the
 * others to a plain read. Its futures fail only with a {@link Refusal}. Confined to one context.
 */
public final class Teller {
  private static final int MAX_GROUP = 1000;
  private static final int MAX_POSTPONEMENTS = 10;

  private final GroupCommit<Order, Ruling> locked;
  private final Gatherer<Order, Standing> unlocked;

  public Teller(GroupCommit.Backend backend) {
    this.locked = new GroupCommit<>(backend, MAX_GROUP, Session::decide);
    this.unlocked =
        new Gatherer<>(
            backend.context(),
            MAX_GROUP,
            orders ->
                backend
                    .database()
                    .run(client -> Standing.read(client, orders))
                    .map(standings -> Lists.transform(standings, Future::succeededFuture)));
  }

  Future<Ruling> commit(Order order) {
    return commit(order, MAX_POSTPONEMENTS);
  }

  /** Takes the lock only if a plain read shows that something must be written. */
  Future<Ruling> look(Order order) {
    return unlocked
        .ask(order)
        .compose(
            standing -> {
              var trial = new Book(standing, 0);
              Ruling ruling = trial.rule(order, standing);
              return standing.lapsed() || !trial.postings().isEmpty()
                  ? commit(order)
                  : succeededFuture(ruling);
            });
  }

  /**
   * For an order that needs some of what is available. The cache only picks the way, so if it is
   * stale that costs time, and refuses nothing.
   */
  Future<Ruling> take(Order order, long amount, Counting cache, TargetType type, Counter counter) {
    return cache
        .answer(new Request.Read(type, order.account().id(), null))
        .compose(
            answer ->
                answer instanceof Shown shown
                        && shown.counts().get(type.counters().indexOf(counter)) < amount
                    ? look(order)
                    : commit(order));
  }

  private Future<Ruling> commit(Order order, int postponements) {
    if (postponements == 0) {
      return failedFuture(new Refusal(Problem.unavailable("Many expired holds are being ended.")));
    }
    return locked
        .submit(order)
        .compose(
            ruling ->
                ruling instanceof Ruling.Postponed
                    ? commit(order, postponements - 1)
                    : succeededFuture(ruling));
  }
}
