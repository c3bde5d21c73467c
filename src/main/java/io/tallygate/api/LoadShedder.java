package io.tallygate.api;

import com.google.common.base.Ticker;
import io.tallygate.model.Answer;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import java.util.List;

/**
 * Rejects large batches without parsing them while most changes end in a 503 anyway. Parsing a
 * batch only to fail each of its changes would take CPU from the requests that can be served.
 *
 * <p>It works as a token bucket. Each change that gets a 503 takes a token, and both time and
 * served changes put tokens back. While the bucket is full, nothing is shed. Otherwise a batch is
 * admitted only if there are more tokens than changes in flight, any of which might fail. So some
 * batches always get through, and once they are served the bucket refills quickly.
 *
 * <p>Confined to one event loop.
 */
final class LoadShedder {
  /** A batch up to this size costs little more than a single write, and those are never shed. */
  private static final int SMALL_BODY_BYTES = 2048;

  private static final int CAPACITY = 20_000;

  /** Failing this many changes a second takes a few percent of an event loop. */
  private static final int TOKENS_PER_SECOND = 10_000;

  /** As long as a third of the changes are served, batches are worth parsing. */
  private static final int TOKENS_PER_SERVED_CHANGE = 2;

  private static final Problem SHED =
      Problem.unavailable("The gateway is overloaded, so this batch was not looked at.");

  private final Ticker ticker;
  private double tokens = CAPACITY;
  private long refilledNanos;
  private int changesInFlight;

  LoadShedder(Ticker ticker) {
    this.ticker = ticker;
    this.refilledNanos = ticker.read();
  }

  /** Throws a {@link ProblemException} if a batch of this size should not be parsed now. */
  void admit(int bodyBytes) {
    refill();
    if (bodyBytes > SMALL_BODY_BYTES && tokens < CAPACITY && tokens <= changesInFlight) {
      throw new ProblemException(SHED);
    }
  }

  /** Counts the changes of a batch as in flight, and adjusts the tokens by their answers. */
  Future<List<Answer>> track(int changes, Future<List<Answer>> answers) {
    changesInFlight += changes;
    return answers.andThen(
        ended -> {
          changesInFlight -= changes;
          if (ended.succeeded()) {
            adjustTokens(ended.result());
          }
        });
  }

  /** Other problems, such as a 429, are about one caller, and say nothing about the load. */
  private void adjustTokens(List<Answer> answers) {
    int earned = 0;
    for (Answer answer : answers) {
      if (!(answer instanceof Problem problem)) {
        earned += TOKENS_PER_SERVED_CHANGE;
      } else if (problem.status() == 503) {
        earned--;
      }
    }
    refill();
    add(earned);
  }

  private void refill() {
    long now = ticker.read();
    add((now - refilledNanos) / 1e9 * TOKENS_PER_SECOND);
    refilledNanos = now;
  }

  /** The debt is at most one batch, so that shedding never outlasts the overload for long. */
  private void add(double more) {
    tokens = Math.max(-ChangeBatchRequest.MAX_CHANGES, Math.min(CAPACITY, tokens + more));
  }
}
