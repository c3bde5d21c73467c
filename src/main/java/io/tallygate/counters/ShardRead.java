package io.tallygate.counters;

import io.tallygate.model.Target;
import io.tallygate.model.TargetType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read of one shard.
 *
 * @param user the user whose reactions are wanted, if any
 * @param receivedNanos the {@link System#nanoTime} at which the request arrived
 */
public record ShardRead(Target target, TargetType type, @Nullable String user, long receivedNanos) {
  static List<String> usersOf(List<ShardRead> reads) {
    var users = new ArrayList<String>(reads.size());
    for (ShardRead read : reads) {
      if (read.user != null) {
        users.add(read.user);
      }
    }
    return users;
  }
}
