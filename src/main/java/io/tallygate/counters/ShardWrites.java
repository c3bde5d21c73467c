package io.tallygate.counters;

import io.tallygate.model.Actor;
import io.tallygate.model.Change;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Target;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One request's writes to one shard. They travel together, which keeps them in order.
 *
 * @param receivedNanos the {@link System#nanoTime} at which the request arrived
 */
public record ShardWrites(Target target, List<PendingWrite> writes, long receivedNanos) {
  /** A single write of the same request, to the shard that its change names. */
  public ShardWrites withOnly(PendingWrite write) {
    return new ShardWrites(write.change().target(), List.of(write), receivedNanos);
  }

  int size() {
    return writes.size();
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - receivedNanos);
  }

  /** Gives each of the writes the same result. */
  List<ShardResult> sameResultForEach(ShardResult result) {
    return Collections.nCopies(size(), result);
  }

  static List<Change> changesOf(List<ShardWrites> batch) {
    var changes = new ArrayList<Change>(batch.size());
    batch.forEach(each -> each.writes.forEach(write -> changes.add(write.change())));
    return changes;
  }

  /** One for each of {@link #changesOf}. */
  static List<Actor> actorsOf(List<ShardWrites> batch) {
    var actors = new ArrayList<Actor>(batch.size());
    batch.forEach(each -> each.writes.forEach(write -> actors.add(write.request().actor())));
    return actors;
  }

  /** The acting users, whose reactions the answers show. */
  static List<String> usersOf(List<ShardWrites> batch) {
    var users = new ArrayList<String>(batch.size());
    for (ShardWrites each : batch) {
      for (PendingWrite write : each.writes) {
        String user = write.request().user();
        if (user != null) {
          users.add(user);
        }
      }
    }
    return users;
  }

  Set<IncrementId.IdempotencyKey> idempotencyKeys() {
    var keys = new HashSet<IncrementId.IdempotencyKey>();
    for (PendingWrite write : writes) {
      if (write.change() instanceof Change.Increment increment
          && increment.id() instanceof IncrementId.IdempotencyKey key) {
        keys.add(key);
      }
    }
    return keys;
  }
}
