package io.tallygate.config;

import static io.tallygate.config.SettingsException.invalid;
import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.tallygate.config.RedisSettings.Credentials;
import io.tallygate.config.RedisSettings.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The {@code redis} section of the file. Without a URL it builds nothing. */
record RedisSection(
    @Setting Secret url,
    @Setting String caFile,
    @Setting(min = "1", max = "1024") int partitions,
    @Setting(byDefault = "500000", min = "1") int maxBacklog,
    @Setting(byDefault = "24h", min = "1s", max = "365d") Duration cacheTtl,
    @Setting String sentinelUser,
    @Setting Secret sentinelPassword)
    implements Setting.Builder {
  private static final int DEFAULT_PORT = 6379;
  private static final int DEFAULT_SENTINEL_PORT = 26379;

  @Override
  public @Nullable RedisSettings build() {
    if (url.isEmpty()) {
      return null;
    }
    Path certificates = ValueParsers.optionalFile("caFile", caFile);
    RedisSettings redis = parsing("url", url, text -> fromUrl(new StoreUrl(text), certificates));
    if (certificates != null && !redis.tls()) {
      throw invalid("caFile", caFile, "the Redis URL does not use TLS; start it with rediss");
    }
    if (!sentinelUser.isEmpty() && sentinelPassword.isEmpty()) {
      throw invalid("sentinelUser", sentinelUser, "it needs redis.sentinelPassword");
    }
    if (!sentinelPassword.isEmpty() && redis.mode() != Mode.SENTINEL) {
      String reason = "the Redis URL names no sentinels; start it with redis-sentinel://";
      throw invalid("sentinelPassword", sentinelPassword, reason);
    }
    return redis;
  }

  private RedisSettings fromUrl(StoreUrl parts, @Nullable Path certificates) {
    Mode mode = mode(parts.scheme());
    boolean sentinel = mode == Mode.SENTINEL;
    var hosts = parts.hosts(sentinel ? DEFAULT_SENTINEL_PORT : DEFAULT_PORT);
    boolean tooMany = mode == Mode.SINGLE && hosts.size() > 1;
    require(!tooMany, "several hosts need redis-cluster:// or redis-sentinel://");
    parts.parameters(List.of()); // Refuses any parameter.
    List<String> path = Splitter.on('/').omitEmptyStrings().splitToList(parts.path());
    boolean unnamed = sentinel && path.isEmpty();
    require(!unnamed, "a sentinel URL must end with the master's name, as in /mymaster");
    return new RedisSettings(
        mode,
        hosts,
        sentinel ? path.get(0) : "",
        database(mode, sentinel ? path.subList(1, path.size()) : path),
        credentials(parts),
        sentinelPassword.isEmpty() ? null : new Credentials(sentinelUser, sentinelPassword),
        parts.scheme().matches("(rediss|valkeys).*"),
        certificates,
        partitions == 0 ? OptionalInt.empty() : OptionalInt.of(partitions),
        maxBacklog,
        cacheTtl);
  }

  private static Mode mode(String scheme) {
    require(
        scheme.matches("(redis|valkey)s?(-cluster|-sentinel)?"),
        "the URL must start with redis://, redis-cluster:// or redis-sentinel://,"
            + " or the same with rediss for TLS; valkey and valkeys work too");
    return scheme.endsWith("-cluster")
        ? Mode.CLUSTER
        : scheme.endsWith("-sentinel") ? Mode.SENTINEL : Mode.SINGLE;
  }

  private static int database(Mode mode, List<String> path) {
    Integer number = Ints.tryParse(path.isEmpty() ? "0" : path.get(0));
    if (number == null || number < 0 || path.size() > 1) {
      throw new SettingsException(
          "expected nothing at the end of the URL but a database's number, as in /2");
    }
    boolean exists = number == 0 || mode != Mode.CLUSTER;
    require(exists, "a cluster has only database 0; remove what follows the port");
    return number;
  }

  /** As in redis-cli, a single word before the @ is the password. */
  private static Credentials credentials(StoreUrl url) {
    return url.hasPassword()
        ? new Credentials(url.user(), url.password())
        : new Credentials("", new Secret(url.user()));
  }
}
