package io.tallygate.settings;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to reach PostgreSQL.
 *
 * @param hosts tried in order until one is a primary; each has a port
 * @param sslMode as in libpq, such as {@code disable} or {@code verify-full}
 * @param caFile PEM certificates to trust in place of the JVM's
 * @param connections the most that one gateway opens
 */
public record PostgresSettings(
    List<HostAndPort> hosts,
    String database,
    String user,
    Secret password,
    String sslMode,
    @Nullable Path caFile,
    int connections) {}
