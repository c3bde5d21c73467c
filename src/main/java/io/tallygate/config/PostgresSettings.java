package io.tallygate.config;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach PostgreSQL.
 *
 * @param hosts tried in order until one is a primary, or for a replica a standby; each has a port
 * @param connectTimeout for each host
 * @param options the server's command-line options, as in libpq; may be empty
 * @param behindPooler whether the URL says so; PgBouncer is also detected without that
 * @param connections the most that one gateway opens
 * @param replica how to reach a standby of this server, or null if there is none
 */
public record PostgresSettings(
    List<HostAndPort> hosts,
    String database,
    String user,
    Secret password,
    Tls tls,
    Duration connectTimeout,
    String applicationName,
    String options,
    boolean behindPooler,
    int connections,
    @Nullable PostgresSettings replica) {

  public PostgresSettings withReplica(@Nullable PostgresSettings other) {
    return new PostgresSettings(
        hosts,
        database,
        user,
        password,
        tls,
        connectTimeout,
        applicationName,
        options,
        behindPooler,
        connections,
        other);
  }

  /**
   * How connections are encrypted.
   *
   * @param mode libpq's {@code sslmode}, such as {@code disable} or {@code verify-full}
   * @param caFile PEM certificates to trust in place of the JVM's
   * @param channelBinding {@code disable}, {@code prefer} or {@code require}
   * @param direct whether the handshake starts at once, without asking the server first
   */
  public record Tls(String mode, @Nullable Path caFile, String channelBinding, boolean direct) {
    public boolean verifiesCertificate() {
      return mode.startsWith("verify");
    }

    public boolean requiresChannelBinding() {
      return channelBinding.equals("require");
    }
  }
}
