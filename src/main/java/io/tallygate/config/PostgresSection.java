package io.tallygate.config;

import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;

import org.jspecify.annotations.Nullable;

/** The {@code postgres} section of the file. Without a URL it builds nothing. */
record PostgresSection(
    @Setting Secret url,
    @Setting Secret replicaUrl,
    @Setting(byDefault = "8", min = "2", max = "1000") int connections)
    implements Setting.Builder {
  private static final int DEFAULT_PORT = 5432;

  @Override
  public @Nullable PostgresSettings build() {
    PostgresSettings replica =
        replicaUrl.isEmpty() ? null : parsing("replicaUrl", replicaUrl, this::fromUrl);
    return url.isEmpty() ? null : parsing("url", url, this::fromUrl).withReplica(replica);
  }

  private PostgresSettings fromUrl(Secret text) {
    var parts = new StoreUrl(text);
    boolean postgres = parts.scheme().matches("postgres(ql)?");
    require(postgres, "the URL must start with postgresql:// or postgres://");
    var parameters = PostgresParameters.of(parts);
    String user = parts.user().isEmpty() ? "postgres" : parts.user();
    return new PostgresSettings(
        parts.hosts(DEFAULT_PORT),
        parts.path().isEmpty() ? user : parts.path(),
        user,
        parts.password(),
        parameters.tls(),
        parameters.boundedConnectTimeout(),
        parameters.applicationName(),
        parameters.options(),
        parameters.pgbouncer(),
        connections,
        null);
  }
}
