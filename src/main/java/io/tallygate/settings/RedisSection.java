package io.tallygate.settings;

import io.tallygate.settings.RedisSettings.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Reads the {@code redis} section and its URL. */
final class RedisSection {
  private static final int DEFAULT_PORT = 6379;
  private static final int DEFAULT_SENTINEL_PORT = 26379;

  private RedisSection() {}

  /** Returns null if there is no URL. */
  static @Nullable RedisSettings read(Section redis, Environment environment) {
    redis.allowOnly("url", "urlFile", "caFile", "partitions", "maxBacklog", "cacheTtl");
    OptionalInt partitions = partitions(redis.value("partitions"));
    int maxBacklog = redis.value("maxBacklog").orElse("500000").number(1, Integer.MAX_VALUE);
    Duration cacheTtl = redis.value("cacheTtl").orElse("24h").duration("1s", "365d");
    Value setting = environment.secret("REDIS_URL", redis, "url");
    if (!setting.isGiven()) {
      return null;
    }

    var url = new StoreUrl(setting);
    Mode mode = mode(setting, url);
    var hosts = url.hosts(mode == Mode.SENTINEL ? DEFAULT_SENTINEL_PORT : DEFAULT_PORT);
    if (mode == Mode.SINGLE && hosts.size() > 1) {
      throw setting.invalid("several hosts need redis-cluster:// or redis-sentinel://");
    }
    url.parameters();
    boolean tls = url.scheme().startsWith("rediss");
    // As for redis-cli, a lone word before the @ is the password.
    return new RedisSettings(
        mode,
        hosts,
        masterName(setting, url, mode),
        url.hasPassword() ? url.user() : "",
        new Secret(url.hasPassword() ? url.password() : url.user()),
        tls,
        caFile(redis.value("caFile"), tls),
        partitions,
        maxBacklog,
        cacheTtl);
  }

  private static OptionalInt partitions(Value count) {
    return count.isGiven() ? OptionalInt.of(count.number(1, 1024)) : OptionalInt.empty();
  }

  private static Mode mode(Value setting, StoreUrl url) {
    return switch (url.scheme()) {
      case "redis", "rediss" -> Mode.SINGLE;
      case "redis-cluster", "rediss-cluster" -> Mode.CLUSTER;
      case "redis-sentinel", "rediss-sentinel" -> Mode.SENTINEL;
      default ->
          throw setting.invalid(
              "the URL must start with redis://, redis-cluster:// or redis-sentinel://,"
                  + " or the same with rediss for TLS");
    };
  }

  private static String masterName(Value setting, StoreUrl url, Mode mode) {
    String path = url.path();
    if (mode != Mode.SENTINEL) {
      if (!path.isEmpty() && !path.equals("0")) {
        throw setting.invalid("only database 0 is supported; remove what follows the port");
      }
      return "";
    }
    if (path.isEmpty() || path.contains("/")) {
      throw setting.invalid("a sentinel URL must end with the master's name, as in /mymaster");
    }
    return path;
  }

  private static @Nullable Path caFile(Value certificates, boolean tls) {
    if (certificates.isGiven() && !tls) {
      throw certificates.invalid("the Redis URL does not use TLS; start it with rediss");
    }
    return certificates.isGiven() ? certificates.readableFile() : null;
  }
}
