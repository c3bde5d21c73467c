package io.tallygate.config;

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
 * @param database the number of the database to select
 * @param sentinelCredentials null unless the sentinels have a password of their own
 * @param caFile PEM certificates to trust in place of the JVM's
 * @param partitions how many streams share the writes, if the operator chose a number
 * @param maxBacklog the most changes that may wait in Redis for PostgreSQL
 * @param cacheTtl how long a target stays cached after its last write was stored
 */
public record RedisSettings(
    Mode mode,
    List<HostAndPort> hosts,
    String masterName,
    int database,
    Credentials credentials,
    @Nullable Credentials sentinelCredentials,
    boolean tls,
    @Nullable Path caFile,
    OptionalInt partitions,
    int maxBacklog,
    Duration cacheTtl) {

  /** An empty user means Redis's default user. */
  public record Credentials(String user, Secret password) {
    public static final Credentials NONE = new Credentials("", Secret.NONE);
  }

  /** How the master of a key is found. */
  public enum Mode {
    SINGLE,
    SENTINEL,
    CLUSTER
  }

  /** The number of partitions for a database that has recorded none. */
  public int initialPartitions() {
    return partitions.orElse(mode == Mode.CLUSTER ? 16 : 1);
  }
}
