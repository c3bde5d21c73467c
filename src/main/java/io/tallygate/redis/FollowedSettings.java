package io.tallygate.redis;

import io.tallygate.settings.RedisSettings;
import io.tallygate.support.Outage;
import io.tallygate.support.Unavailable;
import java.util.function.Supplier;

/**
 * The settings that a running gateway connects with. It follows new hosts and credentials, and no
 * other change: connections open at different times, and must all reach the same keys in the same
 * way. Safe from any thread.
 */
final class FollowedSettings implements Supplier<RedisSettings> {

  private final Supplier<RedisSettings> latest;
  private final Outage ignored = new Outage("Redis at its changed URL");
  private volatile RedisSettings inUse;

  FollowedSettings(Supplier<RedisSettings> latest) {
    this.latest = latest;
    this.inUse = latest.get();
  }

  @Override
  public RedisSettings get() {
    RedisSettings now = latest.get();
    if (now.mode() == inUse.mode()
        && now.database() == inUse.database()
        && now.tls() == inUse.tls()
        && now.masterName().equals(inUse.masterName())) {
      inUse = now;
      ignored.ended();
    } else {
      ignored.began(
          new Unavailable(
              "more than its hosts and credentials has changed, which takes a restart"));
    }
    return inUse;
  }
}
