package io.tallygate.config;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.tallygate.config.RedisSettings.Credentials;
import io.tallygate.config.RedisSettings.Mode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code redis} section and its URL. */
final class RedisSection {
  private static final int DEFAULT_PORT = 6379;
  private static final int DEFAULT_SENTINEL_PORT = 26379;

  private static final Pattern SCHEME =
      Pattern.compile("(?:redis|valkey)(?<tls>s?)(?<mode>|-cluster|-sentinel)");

  private RedisSection() {}

  /** Returns null if there is no URL. */
  static @Nullable RedisSettings read(Section redis, Environment environment) {
    redis.allowOnly(
        "url",
        "urlFile",
        "caFile",
        "partitions",
        "maxBacklog",
        "cacheTtl",
        "sentinelUser",
        "sentinelPassword",
        "sentinelPasswordFile");
    OptionalInt partitions = partitions(redis.value("partitions"));
    int maxBacklog = redis.value("maxBacklog").orElse("500000").number(1, Integer.MAX_VALUE);
    Duration cacheTtl = redis.value("cacheTtl").orElse("24h").duration("1s", "365d");
    Value setting = environment.secret("REDIS_URL", redis, "url");
    if (!setting.isGiven()) {
      return null;
    }

    var url = new StoreUrl(setting);
    Matcher scheme = scheme(setting, url);
    Mode mode = mode(scheme);
    var hosts = url.hosts(mode == Mode.SENTINEL ? DEFAULT_SENTINEL_PORT : DEFAULT_PORT);
    if (mode == Mode.SINGLE && hosts.size() > 1) {
      throw setting.invalid("several hosts need redis-cluster:// or redis-sentinel://");
    }
    url.parameters();
    boolean tls = !scheme.group("tls").isEmpty();
    List<String> path = Splitter.on('/').omitEmptyStrings().splitToList(url.path());
    String masterName = mode == Mode.SENTINEL ? masterName(setting, path) : "";
    return new RedisSettings(
        mode,
        hosts,
        masterName,
        database(setting, mode, mode == Mode.SENTINEL ? path.subList(1, path.size()) : path),
        credentials(url),
        sentinelCredentials(redis, environment, mode),
        tls,
        caFile(redis.value("caFile"), tls),
        partitions,
        maxBacklog,
        cacheTtl);
  }

  private static OptionalInt partitions(Value count) {
    return count.isGiven() ? OptionalInt.of(count.number(1, 1024)) : OptionalInt.empty();
  }

  private static Matcher scheme(Value setting, StoreUrl url) {
    Matcher scheme = SCHEME.matcher(url.scheme());
    if (!scheme.matches()) {
      throw setting.invalid(
          "the URL must start with redis://, redis-cluster:// or redis-sentinel://,"
              + " or the same with rediss for TLS; valkey and valkeys work too");
    }
    return scheme;
  }

  private static Mode mode(Matcher scheme) {
    return switch (scheme.group("mode")) {
      case "-cluster" -> Mode.CLUSTER;
      case "-sentinel" -> Mode.SENTINEL;
      default -> Mode.SINGLE;
    };
  }

  private static String masterName(Value setting, List<String> path) {
    if (path.isEmpty()) {
      throw setting.invalid("a sentinel URL must end with the master's name, as in /mymaster");
    }
    return path.get(0);
  }

  private static int database(Value setting, Mode mode, List<String> path) {
    Integer number = path.isEmpty() ? Integer.valueOf(0) : Ints.tryParse(path.get(0));
    if (number == null || number < 0 || path.size() > 1) {
      throw setting.invalid(
          "expected nothing at the end of the URL but a database's number, as in /2");
    }
    if (number > 0 && mode == Mode.CLUSTER) {
      throw setting.invalid("a cluster has only database 0; remove what follows the port");
    }
    return number;
  }

  /** As for redis-cli, a lone word before the @ is the password. */
  private static Credentials credentials(StoreUrl url) {
    return url.hasPassword()
        ? new Credentials(url.user(), new Secret(url.password()))
        : new Credentials("", new Secret(url.user()));
  }

  private static @Nullable Credentials sentinelCredentials(
      Section redis, Environment environment, Mode mode) {
    Value user = redis.value("sentinelUser");
    Value password = environment.secret("REDIS_SENTINEL_PASSWORD", redis, "sentinelPassword");
    if (!password.isGiven()) {
      if (user.isGiven()) {
        throw user.invalid("it needs redis.sentinelPassword");
      }
      return null;
    }
    if (mode != Mode.SENTINEL) {
      throw password.invalid("the Redis URL names no sentinels; start it with redis-sentinel://");
    }
    return new Credentials(user.text(), new Secret(password.text()));
  }

  private static @Nullable Path caFile(Value certificates, boolean tls) {
    if (certificates.isGiven() && !tls) {
      throw certificates.invalid("the Redis URL does not use TLS; start it with rediss");
    }
    return certificates.isGiven() ? certificates.readableFile() : null;
  }
}
