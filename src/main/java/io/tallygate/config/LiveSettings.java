package io.tallygate.config;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The settings of a running gateway, with the current content of its files of secrets, keys and
 * certificates. The settings file itself and the variables are read only once.
 *
 * <p>The files are polled and compared by content, because a watch on a file would miss a rename or
 * Kubernetes' swap of a symbolic link. Each group reloads alone, so a broken file blocks no other.
 */
public final class LiveSettings implements Supplier<Settings> {
  private record BearerKeys(List<Secret> service, List<Secret> admin) {}

  private final SettingsSource source;
  private final ReloadableValue<Optional<PostgresSettings>> postgres;
  private final ReloadableValue<Optional<RedisSettings>> redis;
  private final ReloadableValue<BearerKeys> keys;
  private final ReloadableValue<JwtSettings> jwt;
  private final ReloadableValue<HttpSettings> http;
  private final ReloadableValue<Optional<Secret>> webhook;
  private volatile Settings current;

  private LiveSettings(SettingsSource source) {
    this.source = source;
    current = source.read(key -> true);
    postgres = group("the PostgreSQL URL", s -> Optional.ofNullable(s.postgres()), "postgres");
    redis = group("the Redis URL", s -> Optional.ofNullable(s.redis()), "redis");
    keys = group("the service and admin keys", LiveSettings::keysOf, "serviceKeys", "adminKeys");
    jwt = group("the keys for tokens", Settings::jwt, "jwt");
    http = group("the TLS files", Settings::http, "http");
    webhook = group("the webhook URL", Settings::summaryWebhook, "summary");
  }

  /** As {@link Settings#load}. */
  public static LiveSettings load(Map<String, String> variables) {
    return new LiveSettings(new SettingsSource(variables));
  }

  /** Never blocks, and is safe from any thread. */
  @Override
  public Settings get() {
    return current;
  }

  /**
   * Reads the files again. A change takes effect at the second call that sees it, and a file that
   * cannot be used leaves its settings as they were. Blocks.
   */
  public synchronized Settings reload() {
    Settings before = current;
    BearerKeys bearerKeys = keys.reload();
    current =
        new Settings(
            before.listen(),
            before.adminListen(),
            postgres.reload().orElse(null),
            redis.reload().orElse(null),
            before.types(),
            bearerKeys.service(),
            bearerKeys.admin(),
            jwt.reload(),
            http.reload(),
            before.limits(),
            before.sharding(),
            before.reconcileAt(),
            webhook.reload(),
            before.logFormat(),
            before.eventLoops(),
            before.shutdownDelay());
    return current;
  }

  private <T> ReloadableValue<T> group(String name, Function<Settings, T> part, String... keys) {
    Supplier<T> reader = () -> part.apply(source.read(List.of(keys)::contains));
    return new ReloadableValue<>(name, part.apply(current), reader);
  }

  private static BearerKeys keysOf(Settings settings) {
    return new BearerKeys(settings.serviceKeys(), settings.adminKeys());
  }
}
