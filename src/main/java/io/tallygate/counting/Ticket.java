package io.tallygate.counting;

import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request on its way to an answer. */
final class Ticket {
  /** A request that has waited this long for its turn is refused, and not sent. */
  private static final long PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();

  private final Request request;
  private final Target target;
  private final Promise<Answer> answer = Promise.promise();
  private final long receivedNanos = System.nanoTime();
  private @Nullable Change change;

  Ticket(Request request, @Nullable Change change) {
    this.request = request;
    this.target = change == null ? request.type().target(request.id()) : change.target();
    this.change = change;
  }

  Request request() {
    return request;
  }

  Target target() {
    return target;
  }

  /** Null for a read. */
  @Nullable Change change() {
    return change;
  }

  void replaceChange(Change later) {
    change = later;
  }

  boolean isDurable() {
    return request instanceof Request.Write write && write.durable();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - receivedNanos);
  }

  boolean isOverdue() {
    return System.nanoTime() - receivedNanos > PATIENCE_NANOS;
  }

  Future<Answer> answer() {
    return answer.future();
  }

  /** Only the first answer counts. */
  void answer(Answer given) {
    answer.tryComplete(given);
  }
}
