package io.tallygate.config;

import com.google.common.net.HostAndPort;
import io.tallygate.model.TypeRegistry;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Everything that an operator can choose.
 *
 * @param postgres null if no URL was given
 * @param redis null if no URL was given, in which case PostgreSQL serves alone
 * @param reconcileAt the UTC time of the daily reconcile, unless it is off
 * @param summaryWebhook the URL that each daily summary is posted to
 * @param shutdownDelay the time between readiness going off and the listener closing
 */
public record Settings(
    HostAndPort listen,
    HostAndPort adminListen,
    @Nullable PostgresSettings postgres,
    @Nullable RedisSettings redis,
    TypeRegistry types,
    List<Secret> serviceKeys,
    List<Secret> adminKeys,
    JwtSettings jwt,
    HttpSettings http,
    Limits limits,
    Sharding sharding,
    Optional<LocalTime> reconcileAt,
    Optional<Secret> summaryWebhook,
    LogFormat logFormat,
    int eventLoops,
    Duration shutdownDelay) {

  private static final String[] TOP_LEVEL = {
    "listen",
    "adminListen",
    "serviceKeys",
    "serviceKeysFile",
    "adminKeys",
    "adminKeysFile",
    "jwt",
    "postgres",
    "redis",
    "types",
    "limits",
    "sharding",
    "reconcile",
    "summary",
    "logFormat",
    "eventLoops",
    "shutdownDelay",
    "http"
  };

  /**
   * Reads the defaults, then the file in {@code TALLYGATE_CONFIG}, then the variables. Blocks.
   *
   * @throws SettingsException at the first setting that is unknown or invalid
   */
  public static Settings load(Map<String, String> variables) {
    var env = new Environment(variables);
    return from(env, readFile(env));
  }

  static Section readFile(Environment env) {
    Value location = env.value("CONFIG");
    return location.isGiven() ? SettingsFile.read(location) : Section.EMPTY;
  }

  static Settings from(Environment env, Section file) {
    file.allowOnly(TOP_LEVEL);
    // Logback reads this itself, and would take an unknown word for DEBUG.
    env.value("LOG_LEVEL").orElse("info").oneOf(Level.class);

    Value listen = env.value("LISTEN").or(file.value("listen")).orElse("127.0.0.1:8080");
    Value admin = env.value("ADMIN_LISTEN").or(file.value("adminListen")).orElse("127.0.0.1:9090");
    checkListenersDiffer(listen, admin);
    BearerKeys keys = BearerKeys.read(file, env);

    return new Settings(
        listen.address(),
        admin.address(),
        PostgresSection.read(file.section("postgres"), env),
        RedisSection.read(file.section("redis"), env),
        TypesSection.read(file.section("types")),
        keys.service(),
        keys.admin(),
        JwtSettings.from(file.section("jwt"), env),
        HttpSettings.from(file.section("http")),
        Limits.from(file.section("limits")),
        Sharding.from(file.section("sharding")),
        reconcileAt(file.section("reconcile")),
        summaryWebhook(file.section("summary"), env),
        env.value("LOG_FORMAT").or(file.value("logFormat")).orElse("text").oneOf(LogFormat.class),
        eventLoops(file.value("eventLoops")),
        file.value("shutdownDelay").orElse("0s").duration("0s", "10m"));
  }

  public PostgresSettings requirePostgres() {
    if (postgres == null) {
      throw new SettingsException("TALLYGATE_POSTGRES_URL is not set, and neither is postgres.url");
    }
    return postgres;
  }

  /** Vert.x would share the address between both listeners, and deal requests to either. */
  private static void checkListenersDiffer(Value listen, Value admin) {
    if (listen.address().equals(admin.address()) && listen.address().getPort() != 0) {
      throw admin.invalid("the public listener has the same address");
    }
  }

  private static Optional<LocalTime> reconcileAt(Section reconcile) {
    Value at = reconcile.allowOnly("at").value("at").orElse("03:00");
    return at.is("off") || at.is("false") ? Optional.empty() : Optional.of(at.timeOfDay());
  }

  static Optional<Secret> summaryWebhook(Section summary, Environment env) {
    summary.allowOnly("webhookUrl", "webhookUrlFile");
    Value url = env.secret("SUMMARY_WEBHOOK_URL", summary, "webhookUrl");
    return url.isGiven() ? Optional.of(new Secret(url.webUrl().toString())) : Optional.empty();
  }

  private static int eventLoops(Value count) {
    return count.isGiven() ? count.number(1, 1024) : Runtime.getRuntime().availableProcessors();
  }
}
