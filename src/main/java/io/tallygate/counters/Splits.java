package io.tallygate.counters;

import io.tallygate.model.ShardLayout;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Deadline;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * What one event loop knows of split targets. It learns only from misses: a shard that has been
 * closed is never cached, so a request for it goes to PostgreSQL, and comes back with the layout.
 */
final class Splits {
  private static final int MAX_KNOWN = 10_000;
  private static final Duration WAIT_FOR_CHANGE = Duration.ofMillis(10);

  private final Vertx vertx;
  private final Function<Target, CachedPath> paths;
  private final DirectPath direct;
  private final Map<Target, SplitTarget> known = new HashMap<>();

  Splits(Vertx vertx, Function<Target, CachedPath> paths, DirectPath direct) {
    this.vertx = vertx;
    this.paths = paths;
    this.direct = direct;
  }

  void route(Ticket ticket) {
    SplitTarget split = known.isEmpty() ? null : known.get(ticket.target());
    if (split == null) {
      send(ticket);
    } else {
      split.answer(ticket);
    }
  }

  void route(Errand errand) {
    if (known.containsKey(errand.target())) {
      errand.tickets().forEach(this::route);
    } else {
      paths.apply(errand.target()).submit(errand);
    }
  }

  private void send(Ticket ticket) {
    paths.apply(ticket.target()).submit(ticket);
  }

  /** The errand went where its target is not, and nothing of it was applied. */
  void redirect(Errand errand, ShardLayout layout) {
    learn(errand.target().withShard(Target.UNSPLIT), layout);
    for (Ticket ticket : errand.tickets()) {
      if (ticket.isPart()) {
        ticket.answer(SplitTarget.CLOSED);
      } else {
        retry(ticket);
      }
    }
  }

  private void learn(Target target, ShardLayout layout) {
    SplitTarget earlier = known.get(target);
    if (layout.equals(ShardLayout.UNSPLIT)) {
      known.remove(target);
    } else if (earlier == null || !earlier.layout().equals(layout)) {
      if (known.size() == MAX_KNOWN) {
        known.clear();
      }
      known.put(target, new SplitTarget(vertx, layout, this::send, this::retry, this::bypass));
    }
  }

  private void retry(Ticket ticket) {
    SplitTarget split = known.get(ticket.target());
    switch (split == null ? ShardLayout.State.STEADY : split.layout().state()) {
      case STEADY -> route(ticket);
      case CHANGING -> Deadline.after(vertx, WAIT_FOR_CHANGE).onSuccess(waited -> route(ticket));
      case OVERDUE -> bypass(ticket);
    }
  }

  private void bypass(Ticket ticket) {
    direct.submit(Errand.of(ticket));
  }
}
