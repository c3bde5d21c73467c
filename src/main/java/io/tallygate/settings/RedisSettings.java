package io.tallygate.settings;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Redis, and how much to keep there.
 *
 * @param hosts the server, the sentinels, or some nodes of the cluster; each has a port
 * @param masterName what the sentinels call the master; empty in the other modes
 * @param user empty for the default user
 * @param caFile PEM certificates to trust in place of the JVM's
 * @param partitions how many streams share the writes, if the operator chose
 * @param maxBacklog the most changes that may wait in Redis for PostgreSQL
 * @param cacheTtl how long a target stays cached after its last write was stored
 */
public record RedisSettings(
    Mode mode,
    List<HostAndPort> hosts,
    String masterName,
    String user,
    Secret password,
    boolean tls,
    @Nullable Path caFile,
    OptionalInt partitions,
    int maxBacklog,
    Duration cacheTtl) {

  public RedisSettings withoutCredentials() {
    return new RedisSettings(
        mode, hosts, masterName, "", Secret.NONE, tls, caFile, partitions, maxBacklog, cacheTtl);
  }

  /** How the master of a key is found. */
  public enum Mode {
    SINGLE,
    SENTINEL,
    CLUSTER
  }
}
