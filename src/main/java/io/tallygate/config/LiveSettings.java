package io.tallygate.config;

import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The settings of a running gateway, with the secrets, keys and certificates that their files hold
 * now. The settings file itself and the variables are read only once.
 *
 * <p>Files are read by their paths, and compared by content. That follows a rename or Kubernetes'
 * swap of a symbolic link, which a watch on the file would miss.
 */
public final class LiveSettings implements Supplier<Settings> {
  private final Reloadable<Optional<PostgresSettings>> postgres;
  private final Reloadable<Optional<RedisSettings>> redis;
  private final Reloadable<BearerKeys> keys;
  private final Reloadable<JwtSettings> jwt;
  private final Reloadable<HttpSettings> http;
  private final Reloadable<Optional<Secret>> webhook;
  private volatile Settings current;

  private LiveSettings(Environment env, Section file) {
    Settings first = Settings.from(env, file);
    current = first;
    postgres =
        new Reloadable<>(
            "the PostgreSQL URL",
            Optional.ofNullable(first.postgres()),
            () -> Optional.ofNullable(PostgresSection.read(file.section("postgres"), env)));
    redis =
        new Reloadable<>(
            "the Redis URL",
            Optional.ofNullable(first.redis()),
            () -> Optional.ofNullable(RedisSection.read(file.section("redis"), env)));
    keys =
        new Reloadable<>(
            "the service and admin keys",
            new BearerKeys(first.serviceKeys(), first.adminKeys()),
            () -> BearerKeys.read(file, env));
    jwt =
        new Reloadable<>(
            "the keys for tokens", first.jwt(), () -> JwtSettings.from(file.section("jwt"), env));
    http =
        new Reloadable<>(
            "the TLS files", first.http(), () -> HttpSettings.from(file.section("http")));
    webhook =
        new Reloadable<>(
            "the webhook URL",
            first.summaryWebhook(),
            () -> Settings.summaryWebhook(file.section("summary"), env));
  }

  /** As {@link Settings#load}. */
  public static LiveSettings load(Map<String, String> variables) {
    var env = new Environment(variables);
    return new LiveSettings(env, Settings.readFile(env));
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
}
