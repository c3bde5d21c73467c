package io.tallygate.config;

import static io.tallygate.config.SettingsException.invalid;
import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.net.HostAndPort;
import io.tallygate.model.TypeRegistry;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Everything that an operator can choose. Each component is a top-level key of the settings file.
 *
 * @param postgres null if no URL was given
 * @param redis null if no URL was given, in which case PostgreSQL serves alone
 * @param historyZone the time zone whose days counters' history goes by
 * @param reconcileAt the UTC time of the daily reconcile, unless it is off
 * @param summaryWebhook the URL that each daily summary is posted to
 * @param shutdownDelay the time between reporting not ready and closing the listener
 */
public record Settings(
    @Setting(byDefault = "127.0.0.1:8080") HostAndPort listen,
    @Setting(byDefault = "127.0.0.1:9090") HostAndPort adminListen,
    @Setting(builder = PostgresSection.class) @Nullable PostgresSettings postgres,
    @Setting(builder = RedisSection.class) @Nullable RedisSettings redis,
    @Setting(builder = TypesSection.class) TypeRegistry types,
    @Setting(byDefault = "user") String userType,
    @Setting(byDefault = "UTC") ZoneId historyZone,
    @Setting(separators = ",\r\n") List<Secret> serviceKeys,
    @Setting(separators = ",\r\n") List<Secret> adminKeys,
    @Setting(builder = KeysSection.class) List<NamedKey> keys,
    @Setting JwtSettings jwt,
    @Setting HttpSettings http,
    @Setting RateLimitSettings limits,
    @Setting ShardingSettings sharding,
    @Setting(builder = Reconcile.class) @JsonProperty("reconcile") Optional<LocalTime> reconcileAt,
    @Setting(builder = Summary.class) @JsonProperty("summary") Optional<Secret> summaryWebhook,
    @Setting(byDefault = "text") LogFormat logFormat,
    @Setting(min = "1", max = "1024") int eventLoops,
    @Setting(byDefault = "0s", min = "0s", max = "10m") Duration shutdownDelay) {

  public Settings {
    // Vert.x would share the address between both listeners, and send each request to either.
    boolean distinct = !listen.equals(adminListen) || listen.getPort() == 0;
    require(distinct, "adminListen", adminListen, "the public listener has the same address");
    serviceKeys.forEach(key -> checkBearerKey("serviceKeys", key));
    adminKeys.forEach(key -> checkBearerKey("adminKeys", key));
    if (!Collections.disjoint(serviceKeys, adminKeys)) {
      throw new SettingsException(
          "adminKeys", ": one of the keys is a service key too; give each its own");
    }
    types = TypesSection.withUserType(types, userType);
    for (NamedKey key : keys) {
      KeysSection.checkTypes(key, types);
    }
    eventLoops = eventLoops > 0 ? eventLoops : Runtime.getRuntime().availableProcessors();
  }

  /**
   * Reads the defaults, then the file in {@code TALLYGATE_CONFIG}, then the variables. Blocks.
   *
   * @throws SettingsException at the first setting that is unknown or invalid
   */
  public static Settings load(Map<String, String> variables) {
    return new SettingsSource(variables).read(key -> true);
  }

  public PostgresSettings requirePostgres() {
    if (postgres == null) {
      throw new SettingsException("TALLYGATE_POSTGRES_URL is not set, and neither is postgres.url");
    }
    return postgres;
  }

  static void checkBearerKey(String setting, Secret key) {
    String expected = "expected keys of printable ASCII with no spaces, separated by commas";
    require(key.reveal().matches("[!-~]+"), setting, key, expected);
  }

  record Reconcile(@Setting(byDefault = "03:00") String at) implements Setting.Builder {
    @Override
    public Optional<LocalTime> build() {
      try {
        return at.matches("(?i)off|false")
            ? Optional.empty()
            : Optional.of(LocalTime.parse(at, DateTimeFormatter.ofPattern("H:mm[:ss]")));
      } catch (DateTimeParseException e) {
        throw invalid("at", at, "expected a UTC time of day, such as 03:00, or off");
      }
    }
  }

  record Summary(@Setting Secret webhookUrl) implements Setting.Builder {
    @Override
    public Optional<Secret> build() {
      if (webhookUrl.isEmpty()) {
        return Optional.empty();
      }
      parsing("webhookUrl", webhookUrl, url -> ValueParsers.webUrl(url.reveal()));
      return Optional.of(webhookUrl);
    }
  }

  /** The setting {@code redis.partitions}. */
  public OptionalInt partitions() {
    return redis == null ? OptionalInt.empty() : redis.partitions();
  }
}
