package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.SnakeCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import io.tallygate.config.PostgresSettings.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The parameters after the question mark in a PostgreSQL URL, with the meanings of libpq.
 *
 * @param targetSessionAttrs only checked, because a gateway always looks for a primary
 * @param gssencmode only checked, because a gateway never uses GSSAPI
 */
@JsonNaming(SnakeCaseStrategy.class)
record PostgresParameters(
    @Setting(oneOf = "disable, allow, prefer, require, no-verify, verify-ca, verify-full")
        String sslmode,
    @Setting String sslrootcert,
    @Setting(oneOf = "postgres, direct") String sslnegotiation,
    @Setting boolean ssl,
    @Setting(byDefault = "prefer", oneOf = "disable, prefer, require") String channelBinding,
    @Setting(byDefault = "2") int connectTimeout,
    @Setting String applicationName,
    @Setting(byDefault = "tallygate") String fallbackApplicationName,
    @Setting String options,
    @Setting(oneOf = "any, read-write, primary") String targetSessionAttrs,
    @Setting(oneOf = "disable, prefer") String gssencmode,
    @Setting boolean pgbouncer) {

  /** These tune other clients, and affect neither security nor the choice of a server. */
  private static final List<String> IGNORED =
      List.of(
          "keepalives",
          "keepalives_idle",
          "keepalives_interval",
          "keepalives_count",
          "tcp_user_timeout",
          "client_encoding",
          "sslcompression",
          "sslsni",
          "connection_limit",
          "pool_timeout",
          "schema",
          "supa",
          "uselibpqcompat");

  private static final int MIN_CONNECT_SECONDS = 2;
  private static final int MAX_CONNECT_SECONDS = 20;

  PostgresParameters {
    applicationName = applicationName.isEmpty() ? fallbackApplicationName : applicationName;

    // A NUL would end the text in the startup message, and turn the rest into other parameters.
    if (CharMatcher.javaIsoControl().matchesAnyOf(applicationName + options)) {
      throw new SettingsException("application_name and options must not hold control characters");
    }
  }

  static PostgresParameters of(StoreUrl url) {
    var names =
        Stream.of(PostgresParameters.class.getRecordComponents())
            .map(component -> SnakeCaseStrategy.INSTANCE.translate(component.getName()));
    var given = url.parameters(Stream.concat(names, IGNORED.stream()).toList());
    given.keySet().removeAll(IGNORED);
    return SettingsBinder.bind(given, PostgresParameters.class, Map.of());
  }

  Tls tls() {
    boolean systemRoots = sslrootcert.equals("system");
    boolean direct = sslnegotiation.equals("direct");
    Path caFile = systemRoots ? null : ValueParsers.optionalFile("sslrootcert", sslrootcert);
    String defaultMode = systemRoots ? "verify-full" : ssl ? "require" : "prefer";
    String mode = sslmode.isEmpty() ? defaultMode : sslmode.replace("no-verify", "require");
    String reason =
        "sslrootcert=system needs verify-full, because anyone can get a public certificate";
    require(!systemRoots || mode.equals("verify-full"), "sslmode", sslmode, reason);
    if (direct || channelBinding.equals("require")) {
      // Neither has a meaning in clear text, so the connection must not fall back to that.
      String parameter = direct ? "sslnegotiation=direct" : "channel_binding=require";
      require(!mode.equals("disable"), "sslmode", sslmode, parameter + " needs TLS");
      mode = mode.startsWith("verify") ? mode : "require";
    }
    // As in libpq, `require` checks the server's certificate if there is a file to check it with.
    boolean verifies = mode.equals("require") && caFile != null;
    return new Tls(verifies ? "verify-ca" : mode, caFile, channelBinding, direct);
  }

  /** In libpq 0 means no timeout. A gateway never waits forever, so it means the maximum here. */
  Duration boundedConnectTimeout() {
    int seconds = connectTimeout == 0 ? MAX_CONNECT_SECONDS : connectTimeout;
    return Duration.ofSeconds(
        Ints.constrainToRange(seconds, MIN_CONNECT_SECONDS, MAX_CONNECT_SECONDS));
  }
}
