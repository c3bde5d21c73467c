package io.tallygate.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings of a running gateway, with the current content of its files of secrets, keys and
 * certificates. The settings file itself and the variables are read only once.
 *
 * <p>The files are polled and compared by content, because a watch on a file would miss a rename or
 * Kubernetes' swap of a symbolic link. Each group reloads alone, so a broken file blocks no other.
 */
public final class LiveSettings implements Supplier<Settings> {
  private static final Logger log = LoggerFactory.getLogger(LiveSettings.class);

  private record BearerKeys(NamedKey service, NamedKey admin) {}

  private final SettingsSource source;
  private final ReloadableValue<Optional<PostgresSettings>> postgres;
  private final ReloadableValue<Optional<PostgresSettings>> replica;
  private final ReloadableValue<Optional<RedisSettings>> redis;
  private final ReloadableValue<BearerKeys> keys;
  private final ReloadableValue<JwtSettings> jwt;
  private final ReloadableValue<HttpSettings> http;
  private final ReloadableValue<Optional<Secret>> webhook;
  private final List<ReloadableValue<NamedKey>> namedKeys = new ArrayList<>();
  private final int minKeyBytes;
  private volatile Settings current;
  private volatile KeyRing keyRing;
  private @Nullable KeyRing refusedRing;

  private LiveSettings(SettingsSource source, int minKeyBytes) {
    this.source = source;
    this.minKeyBytes = minKeyBytes;
    current = source.read(key -> true);
    postgres = postgresUrl("the PostgreSQL URL", "postgres.url");
    replica = postgresUrl("the replica's URL", "postgres.replicaUrl");
    redis = group("the Redis URL", s -> Optional.ofNullable(s.redis()), "redis");
    keys = group("the service and admin keys", this::keysOf, "serviceKeys", "adminKeys");
    jwt = group("the keys for tokens", Settings::jwt, "jwt");
    http = group("the TLS files", Settings::http, "http");
    webhook = group("the webhook URL", Settings::summaryWebhook, "summary");
    for (NamedKey key : current.keys()) {
      Supplier<NamedKey> reader = () -> checkLength(key.withSecretsFromFile());
      namedKeys.add(new ReloadableValue<>("the key " + key.name(), reader.get(), reader));
    }
    keyRing = reloadKeys();
    keyRing.checkDistinct();
  }

  /** As {@link Settings#load}. */
  public static LiveSettings load(Map<String, String> variables) {
    return load(variables, 1);
  }

  /** Also refuses a key that is shorter than this, at the start and at a rotation. */
  public static LiveSettings load(Map<String, String> variables, int minKeyBytes) {
    return new LiveSettings(new SettingsSource(variables), minKeyBytes);
  }

  /**
   * For a private database, which has no replica. Also declares these types, written as in the
   * file, unless the settings have them.
   */
  public static LiveSettings loadForDev(Map<String, String> variables, Map<String, ?> types) {
    var source = new SettingsSource(variables);
    source.removeReplica();
    source.addTypes(types);
    return new LiveSettings(source, 1);
  }

  /** Never blocks, and is safe from any thread. */
  public KeyRing keyRing() {
    return keyRing;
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
    PostgresSettings standby = replica.reload().orElse(null);
    keyRing = distinctOrPrevious(reloadKeys());
    current =
        new Settings(
            before.listen(),
            before.adminListen(),
            postgres.reload().map(primary -> primary.withReplica(standby)).orElse(null),
            redis.reload().orElse(null),
            before.types(),
            before.userType(),
            before.historyZone(),
            keyRing.serviceKeys(),
            keyRing.adminKeys(),
            before.keys(),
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

  private ReloadableValue<Optional<PostgresSettings>> postgresUrl(String name, String path) {
    return new ReloadableValue<>(name, source.readPostgres(path), () -> source.readPostgres(path));
  }

  private KeyRing distinctOrPrevious(KeyRing ring) {
    try {
      ring.checkDistinct();
      return ring;
    } catch (SettingsException e) {
      if (!ring.equals(refusedRing)) {
        log.warn("Keeping the keys as last read: {}", e.getMessage());
      }
      refusedRing = ring;
      return keyRing;
    }
  }

  private KeyRing reloadKeys() {
    BearerKeys unnamed = keys.reload();
    List<NamedKey> named = namedKeys.stream().map(ReloadableValue::reload).toList();
    return KeyRing.of(named, unnamed.service(), unnamed.admin());
  }

  private BearerKeys keysOf(Settings settings) {
    return new BearerKeys(
        checkLength(NamedKey.of("serviceKeys", settings.serviceKeys(), Right.OF_SERVICES)),
        checkLength(NamedKey.of("adminKeys", settings.adminKeys(), Right.OF_ADMINS)));
  }

  private NamedKey checkLength(NamedKey key) {
    if (key.secrets().stream().anyMatch(secret -> secret.reveal().length() < minKeyBytes)) {
      throw new SettingsException(
          source.nameOf(key.setting()),
          ": a key is shorter than %d bytes, so it could be guessed; make one with openssl rand -hex 32"
              .formatted(minKeyBytes));
    }
    return key;
  }
}
