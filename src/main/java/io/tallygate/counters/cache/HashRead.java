package io.tallygate.counters.cache;

import io.tallygate.model.RunningTargetState;
import io.tallygate.model.Target;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A read of one target with a plain HMGET, which costs Redis a fraction of what a script does. */
public final class HashRead {
  private static final byte[] HEADER_FIELD = {};

  private final Target target;
  private final List<String> users;
  private @Nullable RunningTargetState found;

  public HashRead(Target target, List<String> users) {
    this.target = target;
    this.users = users;
  }

  /** The result, or null if the cache lacked the target or any of the users. */
  public @Nullable RunningTargetState found() {
    return found;
  }

  Request request(String prefix) {
    Request read = Request.cmd(Command.HMGET).arg(RedisKeys.of(prefix, target)).arg(HEADER_FIELD);
    users.forEach(read::arg);
    return read;
  }

  /** The epoch must be one that was still valid after the HMGET. */
  void read(Response fields, long epoch) {
    TargetHeader header = fields.get(0) == null ? null : new TargetHeader(fields.get(0).toBytes());
    if (header == null || !header.isLoadedIn(epoch)) {
      return;
    }
    RunningTargetState state = header.state();
    for (int i = 0; i < users.size(); i++) {
      Response record = fields.get(1 + i);
      if (record != null) {
        state.setReactions(users.get(i), MemberRecords.reactions(record.toBytes()));
      } else if (!header.isComplete()) {
        return;
      }
    }
    found = state;
  }
}
