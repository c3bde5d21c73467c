package io.tallygate.cache;

import io.tallygate.model.Target;
import io.tallygate.model.TargetState;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one target with a plain HMGET, which costs Redis a fraction of what a script does. */
public final class Glance {
  private static final byte[] HEAD = {};

  private final Target target;
  private final List<String> users;
  private @Nullable TargetState found;

  public Glance(Target target, List<String> users) {
    this.target = target;
    this.users = users;
  }

  /** Null unless the cache had the target, and knew about all the users. */
  public @Nullable TargetState found() {
    return found;
  }

  Request ask(String prefix) {
    Request read = Request.cmd(Command.HMGET).arg(Keys.of(prefix, target)).arg(HEAD);
    users.forEach(read::arg);
    return read;
  }

  /** The epoch must have been trusted after the read. */
  void read(Response fields, long epoch) {
    Head head = fields.get(0) == null ? null : new Head(fields.get(0).toBytes());
    if (head == null || !head.isLoadedIn(epoch)) {
      return;
    }
    TargetState state = head.state();
    for (int i = 0; i < users.size(); i++) {
      Response record = fields.get(1 + i);
      if (record != null) {
        state.setReactions(users.get(i), Records.reactions(record.toBytes()));
      } else if (!head.isWhole()) {
        return;
      }
    }
    found = state;
  }
}
