package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.ImmutableSet;
import io.tallygate.model.Counter;
import io.tallygate.model.Model;
import io.tallygate.model.Movement;
import io.tallygate.model.Options;
import io.tallygate.postgres.Statement;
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
public record Journal(
    Set<Integer> events, Writer eventWriter, Set<Integer> trending, Writer gainWriter) {

  private static final Statement READ_OPTIONS = Statement.load("store/read_options");
  private static final Writer NOWHERE = (transaction, all) -> succeededFuture();

  /** Records nothing, whatever the gateways' settings say. */
  public static final Journal NONE = new Journal(Set.of(), NOWHERE, Set.of(), NOWHERE);

  /** Gets at least one movement. The counts that moved are locked. */
  @FunctionalInterface
  public interface Writer {
    Future<?> write(SqlClient transaction, List<Movement> movements);
  }

  /** Follows the counters as these settings declare them. */
  public static Journal of(Model model, Writer eventWriter, Writer gainWriter) {
    return new Journal(
        countersWith(model, Options::events),
        eventWriter,
        countersWith(model, Options::trending),
        gainWriter);
  }

  private static Set<Integer> countersWith(Model model, Predicate<Options> option) {
    return model
        .counters()
        .filter(counter -> option.test(counter.options()))
        .map(Counter::id)
        .collect(Collectors.toSet());
  }

  /**
   * The journal that also follows what any other gateway's settings ask for. While new settings are
   * rolled out, what is recorded then does not depend on which gateway stores a change.
   */
  public Future<Journal> ofAllGateways(SqlClient transaction) {
    if (equals(NONE)) {
      return succeededFuture(this);
    }
    return READ_OPTIONS
        .one(transaction)
        .map(
            row ->
                new Journal(
                    union(events, row.getArrayOfIntegers(0)),
                    eventWriter,
                    union(trending, row.getArrayOfIntegers(1)),
                    gainWriter));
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
  public Future<?> write(SqlClient transaction, List<Movement> movements) {
    return Future.all(
        writeGains(transaction, movements), write(eventWriter, events, transaction, movements));
  }

  Future<?> writeGains(SqlClient transaction, List<Movement> movements) {
    return write(gainWriter, trending, transaction, movements);
  }

  private static Future<?> write(
      Writer writer, Set<Integer> counters, SqlClient transaction, List<Movement> movements) {
    List<Movement> own =
        movements.stream().filter(each -> counters.contains(each.counter())).toList();
    return own.isEmpty() ? succeededFuture() : writer.write(transaction, own);
  }
}
