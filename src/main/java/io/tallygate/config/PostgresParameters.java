package io.tallygate.config;

import com.google.common.base.CharMatcher;
import io.tallygate.config.PostgresSettings.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads what follows the question mark in a PostgreSQL URL, with the meanings of libpq. */
final class PostgresParameters {
  private static final List<String> READ =
      List.of(
          "sslmode",
          "sslrootcert",
          "sslnegotiation",
          "ssl",
          "channel_binding",
          "connect_timeout",
          "application_name",
          "fallback_application_name",
          "options",
          "target_session_attrs",
          "gssencmode",
          "pgbouncer");

  /** These tune other clients, and bear on neither security nor the choice of a server. */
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

  private static final int LEAST_CONNECT_SECONDS = 2;
  private static final int MOST_CONNECT_SECONDS = 20;

  private final Value setting;
  private final Map<String, String> given;

  PostgresParameters(Value setting, StoreUrl url) {
    this.setting = setting;
    this.given =
        url.parameters(Stream.concat(READ.stream(), IGNORED.stream()).toArray(String[]::new));
    // A gateway always looks for a primary and never uses GSSAPI, so only these values can be met.
    choice("target_session_attrs", "any", List.of("any", "read-write", "primary"));
    choice("gssencmode", "disable", List.of("disable", "prefer"));
  }

  Tls tls() {
    String binding = choice("channel_binding", "prefer", List.of("disable", "prefer", "require"));
    boolean direct =
        choice("sslnegotiation", "postgres", List.of("postgres", "direct")).equals("direct");
    Value roots = value("sslrootcert");
    boolean systemRoots = roots.text().equals("system");
    Path caFile = roots.isGiven() && !systemRoots ? roots.readableFile() : null;
    String mode = sslMode(systemRoots);
    if (direct) {
      mode = encrypted(mode, "sslnegotiation=direct");
    }
    if (binding.equals("require")) {
      mode = encrypted(mode, "channel_binding=require");
    }
    // As in libpq, naming certificates makes `require` check them.
    return new Tls(
        mode.equals("require") && caFile != null ? "verify-ca" : mode, caFile, binding, direct);
  }

  /** Every wait has a bound, so libpq's 0 for "none" means the longest. */
  Duration connectTimeout() {
    int seconds =
        value("connect_timeout").orElse("" + LEAST_CONNECT_SECONDS).number(0, Integer.MAX_VALUE);
    return Duration.ofSeconds(
        seconds == 0
            ? MOST_CONNECT_SECONDS
            : Math.min(Math.max(seconds, LEAST_CONNECT_SECONDS), MOST_CONNECT_SECONDS));
  }

  String applicationName() {
    return startupText(
        value("application_name").or(value("fallback_application_name")).orElse("tallygate"));
  }

  String options() {
    return startupText(value("options").asSecret());
  }

  boolean namesPooler() {
    return value("pgbouncer").flag();
  }

  private String sslMode(boolean systemRoots) {
    String unlessGiven = value("ssl").flag() ? "require" : "prefer";
    String mode =
        choice(
            "sslmode",
            systemRoots ? "verify-full" : unlessGiven,
            List.of(
                "disable", "allow", "prefer", "require", "no-verify", "verify-ca", "verify-full"));
    if (systemRoots && !mode.equals("verify-full")) {
      throw value("sslmode")
          .invalid(
              "sslrootcert=system needs verify-full, because anyone can get a public certificate");
    }
    return mode.equals("no-verify") ? "require" : mode;
  }

  /** Rules out the fallback to clear text, for a parameter that has no meaning there. */
  private String encrypted(String mode, String parameter) {
    return switch (mode) {
      case "disable" -> throw value("sslmode").invalid(parameter + " needs TLS");
      case "allow", "prefer" -> "require";
      default -> mode;
    };
  }

  /** A NUL would end the text in the startup message, and turn the rest into other parameters. */
  private static String startupText(Value value) {
    if (CharMatcher.javaIsoControl().matchesAnyOf(value.text())) {
      throw value.asSecret().invalid("it must not hold control characters");
    }
    return value.text();
  }

  private String choice(String name, String unlessGiven, List<String> choices) {
    Value value = value(name).orElse(unlessGiven);
    if (!choices.contains(value.text())) {
      throw value.invalid("expected one of " + String.join(", ", choices));
    }
    return value.text();
  }

  private Value value(String name) {
    return Value.of(name + " in " + setting.name(), given.getOrDefault(name, ""));
  }
}
