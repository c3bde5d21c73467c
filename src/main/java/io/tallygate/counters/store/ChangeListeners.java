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
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Passes count deltas to the features that follow them. They write in the transaction that updates
 * the counts, so a change that is stored twice is recorded only once.
 *
 * @param historyZone the time zone whose days the history goes by
 */
public record ChangeListeners(
    Subscription events, Subscription trending, Subscription history, ZoneId historyZone) {
  private static final SqlStatement READ_OPTIONS = SqlStatement.load("counters/store/read_options");
  private static final Subscription IGNORE =
      new Subscription(Set.of(), (transaction, deltas, zone) -> succeededFuture());

  /** Records nothing, whatever the gateways' settings say. */
  public static final ChangeListeners NONE =
      new ChangeListeners(IGNORE, IGNORE, IGNORE, ZoneOffset.UTC);

  /** It is called with at least one delta, while the changed counts are locked. */
  @FunctionalInterface
  public interface Listener {
    Future<?> onStored(SqlClient transaction, List<CountDelta> deltas, ZoneId historyZone);
  }

  /** A listener, and the counters whose deltas it gets. */
  public record Subscription(Set<Integer> counters, Listener listener) {
    public static Subscription of(
        TypeRegistry types, Predicate<CounterOptions> option, Listener listener) {
      return new Subscription(
          types
              .counters()
              .filter(counter -> option.test(counter.options()))
              .map(Counter::id)
              .collect(Collectors.toSet()),
          listener);
    }

    public Integer[] toArray() {
      return counters.toArray(Integer[]::new);
    }

    private Subscription plus(Integer[] others) {
      return new Subscription(
          ImmutableSet.<Integer>builder().addAll(counters).add(others).build(), listener);
    }
  }

  ChangeListeners withoutHistory() {
    return new ChangeListeners(events, trending, IGNORE, historyZone);
  }

  /** For the deletion of an erased user's comments, which leaves no event. */
  public ChangeListeners onlyHistory() {
    return new ChangeListeners(IGNORE, IGNORE, history, historyZone);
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
    String zoneOfOthers = options.getString(3);
    return new ChangeListeners(
        events.plus(options.getArrayOfIntegers(0)),
        trending.plus(options.getArrayOfIntegers(1)),
        history.plus(options.getArrayOfIntegers(2)),
        history.counters.isEmpty() && zoneOfOthers != null ? ZoneId.of(zoneOfOthers) : historyZone);
  }

  boolean isEmpty() {
    return events.counters.isEmpty() && trending.counters.isEmpty() && history.counters.isEmpty();
  }

  /** Gives each listener the deltas of the counters that it follows. */
  public Future<?> notify(SqlClient transaction, List<CountDelta> deltas) {
    return Future.all(
        notifyOfGains(transaction, deltas, deltas), notify(events, transaction, deltas));
  }

  Future<?> notifyOfGains(
      SqlClient transaction, List<CountDelta> forTrending, List<CountDelta> forHistory) {
    return Future.all(
        notify(trending, transaction, forTrending), notify(history, transaction, forHistory));
  }

  private Future<?> notify(
      Subscription subscription, SqlClient transaction, List<CountDelta> deltas) {
    List<CountDelta> own =
        deltas.stream().filter(each -> subscription.counters.contains(each.counter())).toList();
    return own.isEmpty()
        ? succeededFuture()
        : subscription.listener.onStored(transaction, own, historyZone);
  }
}
