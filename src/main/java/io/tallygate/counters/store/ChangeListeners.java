package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableSet;
import io.tallygate.model.CountDelta;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The records of some counters' movements that are kept beside their counts: events and trending.
 * They are written in the transaction that moves the counts, so a change that is stored again adds
 * nothing to them.
 *
 * @param events the counters whose movements become events
 * @param trending the counters whose movements become gains
 */
public record ChangeListeners(
    Set<Integer> events, Listener eventListener, Set<Integer> trending, Listener gainListener) {

  private static final SqlStatement READ_OPTIONS = SqlStatement.load("counters/store/read_options");
  private static final Listener NOWHERE = (transaction, all) -> succeededFuture();

  /** Records nothing, whatever the gateways' settings say. */
  public static final ChangeListeners NONE =
      new ChangeListeners(Set.of(), NOWHERE, Set.of(), NOWHERE);

  /** Gets at least one movement. The counts that moved are locked. */
  @FunctionalInterface
  public interface Listener {
    Future<?> onStored(SqlClient transaction, List<CountDelta> deltas);
  }

  /** Follows the counters as these settings declare them. */
  public static ChangeListeners of(TypeRegistry types, Listener eventWriter, Listener gainWriter) {
    return new ChangeListeners(
        countersWith(types, CounterOptions::events),
        eventWriter,
        countersWith(types, CounterOptions::trending),
        gainWriter);
  }

  private static Set<Integer> countersWith(TypeRegistry types, Predicate<CounterOptions> option) {
    return types
        .counters()
        .filter(counter -> option.test(counter.options()))
        .map(Counter::id)
        .collect(Collectors.toSet());
  }

  /**
   * The journal that also follows what any other gateway's settings ask for. While new settings are
   * rolled out, what is recorded then does not depend on which gateway stores a change.
   */
  public Future<ChangeListeners> ofAllGateways(SqlClient transaction) {
    if (equals(NONE)) {
      return succeededFuture(this);
    }
    return READ_OPTIONS
        .one(transaction)
        .map(
            row ->
                new ChangeListeners(
                    union(events, row.getArrayOfIntegers(0)),
                    eventListener,
                    union(trending, row.getArrayOfIntegers(1)),
                    gainListener));
  }

  private static Set<Integer> union(Set<Integer> own, Integer[] others) {
    return ImmutableSet.<Integer>builder().addAll(own).add(others).build();
  }

  boolean isEmpty() {
    return events.isEmpty() && trending.isEmpty();
  }

  boolean follows(int counter) {
    return events.contains(counter) || trending.contains(counter);
  }

  /** Writes those of the movements that it follows. */
  public Future<?> notify(SqlClient transaction, List<CountDelta> deltas) {
    return Future.all(
        notifyOfGains(transaction, deltas), notify(eventListener, events, transaction, deltas));
  }

  Future<?> notifyOfGains(SqlClient transaction, List<CountDelta> deltas) {
    return notify(gainListener, trending, transaction, deltas);
  }

  private static Future<?> notify(
      Listener writer, Set<Integer> counters, SqlClient transaction, List<CountDelta> deltas) {
    List<CountDelta> own =
        deltas.stream().filter(each -> counters.contains(each.counter())).toList();
    return own.isEmpty() ? succeededFuture() : writer.onStored(transaction, own);
  }
}
