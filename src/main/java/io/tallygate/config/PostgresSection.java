package io.tallygate.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code postgres} section and its URL. */
final class PostgresSection {
  private static final int DEFAULT_PORT = 5432;

  private PostgresSection() {}

  /** Returns null if there is no URL. */
  static @Nullable PostgresSettings read(Section postgres, Environment environment) {
    postgres.allowOnly("url", "urlFile", "connections");
    int connections = postgres.value("connections").orElse("8").number(2, 1000);
    Value url = environment.secret("POSTGRES_URL", postgres, "url");
    return url.isGiven() ? fromUrl(url, connections) : null;
  }

  private static PostgresSettings fromUrl(Value setting, int connections) {
    var url = new StoreUrl(setting);
    if (!List.of("postgresql", "postgres").contains(url.scheme())) {
      throw setting.invalid("the URL must start with postgresql:// or postgres://");
    }
    var hosts = url.hosts(DEFAULT_PORT);
    var parameters = new PostgresParameters(setting, url);
    String user = url.user().isEmpty() ? "postgres" : url.user();
    return new PostgresSettings(
        hosts,
        url.path().isEmpty() ? user : url.path(),
        user,
        new Secret(url.password()),
        parameters.tls(),
        parameters.connectTimeout(),
        parameters.applicationName(),
        parameters.options(),
        parameters.namesPooler(),
        connections);
  }
}
