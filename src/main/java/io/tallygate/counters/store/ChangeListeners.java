package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableSet;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Passes count deltas to the features that follow them: events and trending. They write in the
 * transaction that updates the counts, so a change that is stored twice is recorded only once.
 *
 * @param events the counters whose deltas become events
 * @param trending the counters whose deltas become trending gains
 */
public record ChangeListeners(
    Set<Integer> events, Listener eventListener, Set<Integer> trending, Listener gainListener) {

  private static final SqlStatement READ_OPTIONS = SqlStatement.load("counters/store/read_options");
  private static final Listener IGNORE = (transaction, all) -> succeededFuture();

  /** Records nothing, whatever the gateways' settings say. */
  public static final ChangeListeners NONE =
      new ChangeListeners(Set.of(), IGNORE, Set.of(), IGNORE);

  /** It is called with at least one delta, while the changed counts are locked. */
  @FunctionalInterface
  public interface Listener {
    Future<?> onStored(SqlClient transaction, List<CountDelta> deltas);
  }

  /** Follows the counters as these settings declare them. */
  public static ChangeListeners of(TypeRegistry types, Listener onEvents, Listener onGains) {
    return new ChangeListeners(
        countersWith(types, CounterOptions::events),
        onEvents,
        countersWith(types, CounterOptions::trending),
        onGains);
  }

  private static Set<Integer> countersWith(TypeRegistry types, Predicate<CounterOptions> option) {
    return types
        .counters()
        .filter(counter -> option.test(counter.options()))
        .map(Counter::id)
        .collect(Collectors.toSet());
  }

  /**
   * Adds the counters that any other gateway's settings follow. Then, while new settings are being
   * rolled out, what is recorded does not depend on which gateway stores a change.
   */
  public Future<ChangeListeners> ofAllGateways(SqlClient transaction) {
    if (equals(NONE)) {
      return succeededFuture(this);
    }
    return READ_OPTIONS.one(transaction).map(this::alsoFollowing);
  }

  private ChangeListeners alsoFollowing(Row options) {
    Set<Integer> allEvents = union(events, options.getArrayOfIntegers(0));
    Set<Integer> allTrending = union(trending, options.getArrayOfIntegers(1));
    return new ChangeListeners(allEvents, eventListener, allTrending, gainListener);
  }

  private static Set<Integer> union(Set<Integer> own, Integer[] others) {
    return ImmutableSet.<Integer>builder().addAll(own).add(others).build();
  }

  boolean isEmpty() {
    return events.isEmpty() && trending.isEmpty();
  }

  /** Gives each listener the deltas of the counters that it follows. */
  public Future<?> notify(SqlClient transaction, List<CountDelta> deltas) {
    return Future.all(
        notifyOfGains(transaction, deltas), notify(eventListener, events, transaction, deltas));
  }

  Future<?> notifyOfGains(SqlClient transaction, List<CountDelta> deltas) {
    return notify(gainListener, trending, transaction, deltas);
  }

  private static Future<?> notify(
      Listener listener, Set<Integer> counters, SqlClient transaction, List<CountDelta> deltas) {
    List<CountDelta> own =
        deltas.stream().filter(each -> counters.contains(each.counter())).toList();
    return own.isEmpty() ? succeededFuture() : listener.onStored(transaction, own);
  }
}
