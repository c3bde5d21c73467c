package io.tallygate.platform.redis;

import io.tallygate.config.RedisSettings;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.OutageLog;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Redis settings of a running gateway. It accepts new hosts and credentials, but no other
 * change, because old and new connections must reach the same keys. Safe from any thread.
 */
final class ReloadingRedisSettings implements Supplier<RedisSettings> {
  private final Supplier<RedisSettings> latest;
  private final OutageLog ignored = new OutageLog("Redis at its changed URL");
  private volatile @Nullable RedisSettings accepted;

  ReloadingRedisSettings(Supplier<RedisSettings> latest) {
    this.latest = latest;
  }

  @Override
  public RedisSettings get() {
    RedisSettings now = latest.get();
    RedisSettings inUse = Objects.requireNonNullElse(accepted, now);
    if (now.mode() == inUse.mode()
        && now.database() == inUse.database()
        && now.tls() == inUse.tls()
        && now.masterName().equals(inUse.masterName())) {
      accepted = now;
      ignored.ended();
      return now;
    }
    ignored.began(
        new UnavailableException(
            "more than its hosts and credentials has changed, which takes a restart"));
    return inUse;
  }
}
