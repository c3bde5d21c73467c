package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import com.google.common.collect.Sets;
import io.tallygate.model.Counter;
import io.tallygate.model.Model;
import io.tallygate.model.Movement;
import io.tallygate.model.Options;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * A record of some counters' movements that is kept beside their counts. It is written in the
 * transaction that moves them, so a change that is stored again adds nothing to it.
 */
public record Journal(Set<Integer> counters, Writer writer) {
  public static final Journal NONE = new Journal(Set.of(), (transaction, all) -> succeededFuture());

  /** Gets at least one movement. The counts that moved are locked. */
  @FunctionalInterface
  public interface Writer {
    Future<?> write(SqlClient transaction, List<Movement> movements);
  }

  /** Follows the counters that have an option. */
  public static Journal of(Model model, Predicate<Options> option, Writer writer) {
    return new Journal(
        model
            .counters()
            .filter(c -> option.test(c.options()))
            .map(Counter::id)
            .collect(Collectors.toSet()),
        writer);
  }

  public Journal and(Journal other) {
    return new Journal(
        Sets.union(counters, other.counters).immutableCopy(),
        (transaction, all) -> Future.all(write(transaction, all), other.write(transaction, all)));
  }

  public boolean follows(int counter) {
    return counters.contains(counter);
  }

  /** Writes those of the movements that it follows. */
  public Future<?> write(SqlClient transaction, List<Movement> movements) {
    List<Movement> own = movements.stream().filter(each -> follows(each.counter())).toList();
    return own.isEmpty() ? succeededFuture() : writer.write(transaction, own);
  }
}
