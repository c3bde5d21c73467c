package io.tallygate.features.exact;

import static io.tallygate.model.ProblemException.quote;

import com.google.common.collect.Maps;
import io.tallygate.features.exact.ExactResult.Cart;
import io.tallygate.features.exact.ExactResult.Refused;
import io.tallygate.features.exact.ExactResult.Reservation;
import io.tallygate.features.exact.ExactResult.State;
import io.tallygate.model.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The rules of carts. It applies a transaction's commands to all the lines of a cart or to none, in
 * memory.
 */
final class CartRules {
  private final Map<String, Cart> carts;
  private final SortedMap<String, Cart> changed = new TreeMap<>();
  private final Set<String> stored;

  /** One line's command, with the state and the rules of its counter. */
  record Line(ExactCommand command, ExactCounterSnapshot snapshot, ExactCounterRules counter) {
    ExactResult apply() {
      return counter.apply(command, snapshot);
    }
  }

  CartRules(List<Cart> found) {
    this.carts = new HashMap<>(Maps.uniqueIndex(found, Cart::id));
    this.stored = Set.copyOf(carts.keySet());
  }

  /** The carts that the commands created, or else those that they extended or ended, by id. */
  List<Cart> written(boolean created) {
    return changed.values().stream().filter(cart -> stored.contains(cart.id()) != created).toList();
  }

  ExactResult apply(CartCommand command, List<Line> lines) {
    if (lines.stream()
        .anyMatch(line -> line.counter().mustPostpone(line.command(), line.snapshot()))) {
      return new ExactResult.Postponed();
    }
    Cart found = carts.get(command.id());
    Cart known = found == null ? null : found.asOf(lines.get(0).snapshot().now());
    if (command.action() instanceof CartCommand.End end) {
      return known == null ? Refused.unknown() : end(known, end.state(), lines);
    }
    return known == null ? hold(command, lines) : repeat(command, known, lines);
  }

  private ExactResult hold(CartCommand command, List<Line> lines) {
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      Problem refusal =
          line.counter()
              .refusalOf(
                  (ExactCommand.Reserve) line.command().action(),
                  line.command().buyer(),
                  line.snapshot());
      if (refusal != null) {
        CartLine named = command.lines().get(i);
        String detail =
            "%s of %s %s: %s"
                .formatted(
                    named.counter(), named.type(), quote(named.key().id()), refusal.detail());
        return new Refused(Problem.of(refusal.status(), refusal.code(), detail));
      }
    }
    return holdAll(command.id(), command.lines(), lines);
  }

  /** The lines share one clock and one TTL, so any of them tells the cart's expiry. */
  private Cart holdAll(String id, List<CartLine> given, List<Line> lines) {
    var held = (Reservation) lines.stream().map(Line::apply).toList().get(0);
    return save(new Cart(id, given, State.HELD, held.expiresAt(), held.ttl(), held.buyer()));
  }

  private ExactResult repeat(CartCommand command, Cart known, List<Line> lines) {
    if (known.buyer() != command.actor().user()
        || !Set.copyOf(known.lines()).equals(Set.copyOf(command.lines()))) {
      return Refused.reused("This cart was made with other lines, or for another user.");
    } else if (known.state() != State.HELD) {
      return known.state() == State.CONFIRMED ? known : Refused.ended(known.state());
    } else if (!allHeld(lines)) {
      return Refused.ended(State.EXPIRED);
    }
    Duration ttl = ((CartCommand.Hold) command.action()).ttl();
    return ttl.compareTo(known.ttl()) > 0 ? holdAll(known.id(), known.lines(), lines) : known;
  }

  /** A cart that has lost a line can still be cancelled, which frees the others. */
  private ExactResult end(Cart known, State state, List<Line> lines) {
    if (known.state() != State.HELD) {
      return known.state() == state ? known : Refused.ended(known.state());
    } else if (state == State.CONFIRMED && !allHeld(lines)) {
      return Refused.ended(State.EXPIRED);
    }
    lines.forEach(Line::apply);
    return save(known.withState(state));
  }

  /**
   * A line is lost if its target was emptied, or if a transaction that began later has expired it.
   */
  private static boolean allHeld(List<Line> lines) {
    return lines.stream()
        .allMatch(line -> line.counter().isHeld(line.command().reservation(), line.snapshot()));
  }

  private Cart save(Cart cart) {
    carts.put(cart.id(), cart);
    changed.put(cart.id(), cart);
    return cart;
  }
}
