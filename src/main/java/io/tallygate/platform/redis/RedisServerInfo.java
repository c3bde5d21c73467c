package io.tallygate.platform.redis;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import io.tallygate.platform.UnavailableException;
import java.util.HashMap;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a server's {@code INFO} that the gateway uses.
 *
 * @param identity changes with every restart and failover, after which data may be missing
 * @param maxMemory in bytes, or 0 if there is no limit or the server does not report it
 */
public record RedisServerInfo(
    String identity, String evictionPolicy, long usedMemory, long maxMemory) {
  private static final int OLDEST_VERSION = 7;

  /** Throws {@link UnavailableException} for a server that the scripts cannot run on. */
  static RedisServerInfo parse(String info) {
    var fields = new HashMap<String, String>();
    for (String line : Splitter.on("\r\n").split(info)) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        fields.put(line.substring(0, colon), line.substring(colon + 1));
      }
    }
    requireRecent(fields.getOrDefault("redis_version", ""));
    if ("slave".equals(fields.get("role"))) {
      throw new UnavailableException("it is a replica, and takes no writes");
    }
    String identity = fields.getOrDefault("run_id", "") + fields.getOrDefault("master_replid", "");
    if (identity.isEmpty()) {
      throw new UnavailableException(
          "its INFO has no run_id or master_replid, so a failover would go unnoticed");
    }
    return new RedisServerInfo(
        identity,
        fields.getOrDefault("maxmemory_policy", ""),
        number(fields.get("used_memory")),
        number(fields.get("maxmemory")));
  }

  private static void requireRecent(String version) {
    long major = number(Splitter.on('.').splitToList(version).get(0));
    if (major > 0 && major < OLDEST_VERSION) {
      throw new UnavailableException(
          "it runs version " + version + ", and the oldest that works is " + OLDEST_VERSION + ".0");
    }
  }

  private static long number(@Nullable String text) {
    Long number = text == null ? null : Longs.tryParse(text);
    return number == null ? 0 : number;
  }

  /** Whether it may evict keys without a TTL. Those hold changes that are not stored yet. */
  boolean evictsAnyKey() {
    return evictionPolicy.startsWith("allkeys");
  }
}
