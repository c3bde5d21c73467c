package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Change;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One request on its way to an answer. */
final class Ticket {
  /** A request that has waited this long for its turn is refused, and not sent. */
  private static final long PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();

  private final Request request;
  private final Target target;
  private final Waiter waiter;
  private final int position;
  private @Nullable Change change;
  private boolean isPart;
  private boolean showsWhole;

  Ticket(Request request, Target target, @Nullable Change change, Waiter waiter, int position) {
    this.request = request;
    this.target = target;
    this.change = change;
    this.waiter = waiter;
    this.position = position;
  }

  /** A ticket that asks one shard on this one's behalf. */
  Ticket part(Request asked, long shard, Waiter gatherer, int place) {
    Target part = target.withShard(shard);
    var ticket =
        new Ticket(
            asked,
            part,
            asked instanceof Request.Write && change != null ? change.viaShard(part) : null,
            gatherer,
            place);
    ticket.isPart = true;
    return ticket;
  }

  boolean isPart() {
    return isPart;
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

  /** Notes that its answer has the counts of the whole target, and not those of its shard. */
  void showWhole() {
    showsWhole = true;
  }

  boolean showsWhole() {
    return showsWhole;
  }

  boolean isDurable() {
    return request instanceof Request.Write write && write.durable();
  }

  long receivedNanos() {
    return waiter.receivedNanos();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - receivedNanos());
  }

  boolean isOverdue(long nowNanos) {
    return nowNanos - receivedNanos() > PATIENCE_NANOS;
  }

  void answer(Answer given) {
    waiter.answer(position, given);
  }
}
