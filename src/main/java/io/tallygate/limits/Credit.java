package io.tallygate.limits;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Lets a holder's lone writes go ahead of Redis, where that risks little, and charges them together
 * a few seconds later. A charge costs Redis about as much as the write does, and most writes are
 * far from any limit.
 *
 * <p>Invariant: a holder owes this event loop at most {@link #MAX_OWED} writes, and gets no credit
 * while the gateway has doubts about them. So an allowance is passed by at most that many for each
 * loop, and Redis takes them from the refill.
 *
 * <p>Confined to one context.
 */
final class Credit {
  static final int MAX_OWED = 10;

  private static final int MIN_ALLOWANCE = 100 * MAX_OWED;
  private static final int MAX_DEBTS = 50_000;
  private static final Duration TERM = Duration.ofSeconds(5);
  private static final Duration COLLECTION_GAP = Duration.ofMillis(50);

  private final Vertx vertx;
  private final Limit limit;
  private final BiFunction<String, Integer, Future<?>> charge;
  private final Map<String, Debt> byHolder = new HashMap<>();
  private final Deque<Debt> oldestFirst = new ArrayDeque<>();

  private static final class Debt {
    final String holder;
    final long dueNanos = System.nanoTime() + TERM.toNanos();
    int writes;
    boolean charged;

    Debt(String holder) {
      this.holder = holder;
    }
  }

  /** {@code charge} takes writes from a holder, and ends once the doubts are up to date. */
  Credit(Vertx vertx, Limit limit, BiFunction<String, Integer, Future<?>> charge) {
    this.vertx = vertx;
    this.limit = limit;
    this.charge = charge;
  }

  /** Returns whether the holder may make one write now. */
  boolean extendTo(String holder) {
    if (limit.size() < MIN_ALLOWANCE || oldestFirst.size() >= MAX_DEBTS || limit.doubts(holder)) {
      return false;
    }
    Debt debt = byHolder.computeIfAbsent(holder, this::open);
    if (debt.charged || debt.writes == MAX_OWED) {
      return false;
    }
    debt.writes++;
    return true;
  }

  /** Charges what the holder owes now, so that it counts before their next wish. */
  void collectFrom(String holder) {
    Debt debt = byHolder.get(holder);
    if (debt != null) {
      collect(debt);
    }
  }

  private Debt open(String holder) {
    if (oldestFirst.isEmpty()) {
      collectLater();
    }
    var debt = new Debt(holder);
    oldestFirst.add(debt);
    return debt;
  }

  private void collectLater() {
    vertx.setTimer(COLLECTION_GAP.toMillis(), timer -> collectDue());
  }

  private void collectDue() {
    long now = System.nanoTime();
    while (!oldestFirst.isEmpty() && now - oldestFirst.getFirst().dueNanos >= 0) {
      collect(oldestFirst.remove());
    }
    if (!oldestFirst.isEmpty()) {
      collectLater();
    }
  }

  private void collect(Debt debt) {
    if (!debt.charged) {
      debt.charged = true;
      charge.apply(debt.holder, debt.writes).onComplete(ended -> byHolder.remove(debt.holder));
    }
  }
}
