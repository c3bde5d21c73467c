package io.tallygate.app;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.api.auth.TokenCache;
import io.tallygate.config.HttpSettings;
import io.tallygate.config.LiveSettings;
import io.tallygate.config.Settings;
import io.tallygate.platform.async.OutageLog;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rereads the files of secrets, and passes new token keys and certificates to the parts that keep a
 * parsed copy. Every other part asks the {@link LiveSettings} each time it needs a secret.
 */
record SecretReloader(Vertx vertx, LiveSettings settings, TokenCache tokens, Listeners listeners) {
  private static final Logger log = LoggerFactory.getLogger(SecretReloader.class);
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /** Polls once, and returns the delay until the next poll. */
  Future<Duration> step() {
    Settings before = settings.get();
    return vertx
        .executeBlocking(settings::reload, false)
        .compose(after -> apply(before, after))
        .map(POLL_INTERVAL);
  }

  private Future<?> apply(Settings before, Settings after) {
    if (!after.jwt().equals(before.jwt())) {
      tokens.useKeysOf(after.jwt());
    }
    HttpSettings.Tls tls = after.http().tls();
    if (tls == null || tls.equals(before.http().tls())) {
      return succeededFuture();
    }
    return listeners
        .useCertificate(tls)
        .onFailure(cause -> log.warn("Keeping the last certificate: {}", OutageLog.describe(cause)))
        .otherwiseEmpty();
  }
}
