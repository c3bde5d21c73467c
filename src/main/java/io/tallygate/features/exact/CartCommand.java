package io.tallygate.features.exact;

import com.google.common.collect.Lists;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Actor;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.TargetAccess;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to hold or end all the lines of a cart. Each line is a reservation of its own counter.
 *
 * @param lines no counter appears twice
 * @param user the acting user, or empty if there is none
 */
record CartCommand(String id, List<CartLine> lines, String user, Actor actor, Action action)
    implements ExactWrite {
  /** Starts the id of a line's reservation. No id that a caller chooses can start so. */
  private static final String LINE = "\t";

  sealed interface Action {}

  record Hold(Duration ttl) implements Action {}

  /** Confirms or cancels the cart. */
  record End(ExactResult.State state) implements Action {}

  @Override
  public List<CounterKey> counterKeys() {
    return Lists.transform(lines, CartLine::key);
  }

  @Override
  public @Nullable ChangeStatus refusalBy(TargetAccess access) {
    return access.refusalOf(actor);
  }

  @Override
  public List<ExactCommand> commands() {
    return lines.stream()
        .map(line -> new ExactCommand(line.key(), user, actor, actionOn(line)))
        .toList();
  }

  private ExactCommand.Action actionOn(CartLine line) {
    return action instanceof Hold hold
        ? new ExactCommand.Reserve(LINE + id, line.amount(), hold.ttl())
        : new ExactCommand.End(LINE + id, ((End) action).state());
  }
}
