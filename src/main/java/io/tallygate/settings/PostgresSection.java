package io.tallygate.settings;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the {@code postgres} section and its URL. */
final class PostgresSection {
  private static final int DEFAULT_PORT = 5432;
  private static final List<String> SSL_MODES =
      List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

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
    Map<String, String> parameters = url.parameters("sslmode", "sslrootcert");
    String user = url.user().isEmpty() ? "postgres" : url.user();
    return new PostgresSettings(
        hosts,
        url.path().isEmpty() ? user : url.path(),
        user,
        new Secret(url.password()),
        sslMode(parameter(setting, parameters, "sslmode").orElse("prefer")),
        caFile(parameter(setting, parameters, "sslrootcert")),
        connections);
  }

  private static Value parameter(Value url, Map<String, String> parameters, String name) {
    return Value.of(name + " in " + url.name(), parameters.getOrDefault(name, ""));
  }

  private static String sslMode(Value mode) {
    if (!SSL_MODES.contains(mode.text())) {
      throw mode.invalid("expected one of " + String.join(", ", SSL_MODES));
    }
    return mode.text();
  }

  private static @Nullable Path caFile(Value certificates) {
    return certificates.isGiven() ? certificates.readableFile() : null;
  }
}
